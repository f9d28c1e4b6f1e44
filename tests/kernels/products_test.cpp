#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "core/kernels/convolution.h"
#include "core/kernels/matrix.h"

namespace opfit::kernels {
namespace {

using Factors = std::vector<std::int16_t>;
using Sums = std::vector<std::int32_t>;

// Over the whole range of a byte less its zero point.
Factors random_factors(std::int64_t count, std::mt19937& random) {
  Factors factors(count);
  for (std::int16_t& factor : factors) factor = static_cast<std::int16_t>((random() % 511) - 255);
  return factors;
}

TEST_CASE("a matrix product adds to its result, and reads through strides") {
  const std::vector<float> a{1, 2, 3, 4};
  const std::vector<float> b{1, 10, 100, 1000};
  std::vector<float> y{0.5, 0, 0, 0};
  multiply_matrices<float>({2, 2, 2}, {a.data(), 2, 1}, {b.data(), 1, 2}, y.data());
  CHECK(y == std::vector<float>{21.5, 2100, 43, 4300});
}

TEST_CASE("integer matrix products are exact at sizes around the panel's") {
  std::mt19937 random(1);
  for (const auto [rows, depth, columns] :
       {MatrixSizes{1, 1, 1}, {3, 127, 31}, {2, 128, 32}, {2, 129, 33}, {1, 300, 70}}) {
    const Factors a = random_factors(rows * depth, random);
    const Factors b = random_factors(depth * columns, random);
    Sums expected(rows * columns);
    for (std::int64_t cell = 0; cell < rows * columns; ++cell) {
      for (std::int64_t k = 0; k < depth; ++k) {
        expected[cell] += a[(cell / columns * depth) + k] * b[(k * columns) + (cell % columns)];
      }
    }
    Sums y(expected.size());
    multiply_matrices<std::int16_t>({rows, depth, columns}, {a.data(), depth, 1},
                                    {b.data(), columns, 1}, y.data());
    CHECK(y == expected);
  }
}

// One output of a convolution along the width, from its definition.
std::int32_t defined_sum(const Convolution& conv, const std::int16_t* group_input,
                         const std::int16_t* filter, std::int64_t output) {
  const WindowAxis& axis = conv.geometry[2];
  std::int32_t sum = 0;
  for (std::int64_t cell = 0; cell < conv.in_channels * axis.input; ++cell) {
    const std::int64_t input = cell % axis.input;
    for (std::int64_t tap = 0; tap < axis.kernel; ++tap) {
      const std::int64_t coarse = conv.transposed ? input : output;
      const std::int64_t fine = (coarse * axis.stride) + (tap * axis.dilation) - axis.pad_begin;
      if (fine != (conv.transposed ? output : input)) continue;
      sum += group_input[cell] * filter[(cell / axis.input * axis.kernel) + tap];
    }
  }
  return sum;
}

TEST_CASE("convolutions match their definition over groups, strides, dilations and padding") {
  std::mt19937 random(2);
  const auto up_to = [&](int most) { return static_cast<std::int64_t>(1 + (random() % most)); };
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const WindowAxis axis{.input = up_to(50),
                          .output = up_to(70),
                          .kernel = up_to(4),
                          .stride = up_to(3),
                          .dilation = up_to(3),
                          .pad_begin = up_to(4) - 1};
    const Convolution conv{.batch = up_to(2),
                           .groups = up_to(3),
                           .in_channels = trial < 2 ? 130 : up_to(4),
                           .out_channels = up_to(3),
                           .geometry = {WindowAxis{}, WindowAxis{}, axis},
                           .transposed = trial % 2 == 1};
    const std::int64_t filters = conv.groups * conv.out_channels;
    const std::int64_t group_size = conv.in_channels * axis.input;
    const std::int64_t filter_size = conv.in_channels * axis.kernel;
    const Factors x = random_factors(conv.batch * conv.groups * group_size, random);
    const Factors weights = random_factors(filters * filter_size, random);
    Sums expected;
    for (std::int64_t plane = 0; plane < conv.batch * filters; ++plane) {
      for (std::int64_t output = 0; output < axis.output; ++output) {
        expected.push_back(defined_sum(conv, &x[plane / conv.out_channels * group_size],
                                       &weights[plane % filters * filter_size], output));
      }
    }
    Sums y(expected.size());
    convolve(conv, x.data(), weights.data(), y.data());
    CHECK(y == expected);
  }
}

}  // namespace
}  // namespace opfit::kernels
