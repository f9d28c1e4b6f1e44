#include "core/kernels/pooling.h"

#include <doctest/doctest.h>

#include <vector>

namespace opfit::kernels {
namespace {

Geometry along_width(const WindowAxis& axis) { return {WindowAxis{}, WindowAxis{}, axis}; }

TEST_CASE("padding never wins a maximum, and the first of equals does") {
  const std::vector<std::int8_t> x{-128, 5, -128, -3};
  std::vector<std::int8_t> y(4);
  std::vector<std::int64_t> winners(4);
  max_pool(along_width({.input = 4, .output = 4, .kernel = 2, .dilation = 2, .pad_begin = 2}), 1,
           x.data(), y.data(), winners.data());
  CHECK(y == std::vector<std::int8_t>{-128, 5, -128, 5});
  CHECK(winners == std::vector<std::int64_t>{0, 1, 0, 1});
}

TEST_CASE("the divisor decides whether padding and overhang count towards a mean") {
  const auto mean = [](Divisor divisor) {
    const float x = 12;
    float y = 0;
    average_pool(along_width({.kernel = 4, .pad_begin = 1, .pad_end = 1}), 1, divisor, &x, &y);
    return y;
  };
  CHECK(mean(Divisor::kInput) == 12);
  CHECK(mean(Divisor::kPaddedInput) == 4);
  CHECK(mean(Divisor::kWholeWindow) == 3);
}

}  // namespace
}  // namespace opfit::kernels
