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

TEST_CASE("the other roundings have a direction") {
  CHECK(whole_steps(2.5, 1, Rounding::kTiesUpward) == 4);
  CHECK(whole_steps(-1.5, 0, Rounding::kTiesUpward) == -1);
  CHECK(whole_steps(-1.25F, 1, Rounding::kDownward) == -1);
  CHECK(whole_steps(1.25F, 1, Rounding::kUpward) == 3);
}

TEST_CASE("everything out of range saturates") {
  CHECK(quantize(127, 1, 1, kInt8, Rounding::kBeforeZeroPoint) == 127);
  CHECK(quantize(INFINITY, 1, 0, kInt8, Rounding::kBeforeZeroPoint) == 127);
  CHECK(quantize(-1e30F, 1, 0, kInt8, Rounding::kBeforeZeroPoint) == -128);
  CHECK(quantize(NAN, 1, 0, kInt8, Rounding::kBeforeZeroPoint) == -128);
  CHECK(quantize(3e9F, 1, 0, {INT32_MIN, INT32_MAX}, Rounding::kBeforeZeroPoint) == INT32_MAX);
}

TEST_CASE("requantizing adds the bias before it scales and the offset after") {
  CHECK(requantize(6, {.multiplier = 0.25, .bias = 4, .offset = 2}, 1, kInt8) == 5);
  CHECK(requantize(INT32_MAX, {.bias = INT32_MAX}, 0, kInt8) == 127);
}

}  // namespace
}  // namespace opfit::kernels
