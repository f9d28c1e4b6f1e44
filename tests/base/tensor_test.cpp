#include "core/base/tensor.h"

#include <doctest/doctest.h>

#include <limits>

#include "core/base/error.h"

namespace opfit {

TEST_CASE("sizes cannot overflow or be negative") {
  CHECK(element_count(Shape{2, 3}) == 6);
  CHECK(element_count(Shape{}) == 1);
  CHECK_FALSE(element_count(Shape{2, -1}));
  CHECK_FALSE(element_count(Shape{1LL << 40, 1LL << 40}));
  CHECK_THROWS_AS(Tensor(DType::kFloat32, {1LL << 40, 1LL << 40}), Error);
}

TEST_CASE("bfloat16 rounds ties to even") {
  CHECK(static_cast<float>(Bfloat16(257.0F)) == 256.0F);
  CHECK(static_cast<float>(Bfloat16(259.0F)) == 260.0F);
}

TEST_CASE("floats saturate on their way to integers") {
  const Tensor tensor =
      Tensor::of<float>({3}, {-1.9F, -1e30F, std::numeric_limits<float>::quiet_NaN()});
  CHECK(tensor.to_integers() == Shape{-1, std::numeric_limits<std::int64_t>::min(), 0});
}

}  // namespace opfit
