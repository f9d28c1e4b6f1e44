#include "core/kernels/quantize.h"

#include <doctest/doctest.h>

namespace opfit::kernels {
namespace {

constexpr Range kInt8{.lowest = -128, .highest = 127};

TEST_CASE("the two roundings differ on a tie with an odd zero point") {
  CHECK(quantize(5, 2, 1, kInt8, Rounding::kBeforeZeroPoint) == 3);
  CHECK(quantize(5, 2, 1, kInt8, Rounding::kAfterZeroPoint) == 4);
  CHECK(quantize(-3, 2, 0, kInt8, Rounding::kBeforeZeroPoint) == -2);
}

TEST_CASE("everything out of range saturates") {
  CHECK(round_to_grid(127, 1, kInt8) == 127);
  CHECK(round_to_grid(INFINITY, 0, kInt8) == 127);
  CHECK(round_to_grid(-1e30F, 0, kInt8) == -128);
  CHECK(round_to_grid(NAN, 0, kInt8) == -128);
  CHECK(round_to_grid(3e9F, 0, {INT32_MIN, INT32_MAX}) == INT32_MAX);
}

TEST_CASE("requantizing adds the bias before it scales and the offset after") {
  CHECK(requantize(6, {.multiplier = 0.25, .bias = 4, .offset = 2}, 1, kInt8) == 5);
  CHECK(requantize(INT32_MAX, {.bias = INT32_MAX}, 0, kInt8) == 127);
}

}  // namespace
}  // namespace opfit::kernels
