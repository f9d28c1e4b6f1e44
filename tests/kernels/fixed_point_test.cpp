#include "core/kernels/fixed_point.h"

#include <cmath>

#include "core/kernels/layers/chain.h"
#include "kernels/random_data.h"

namespace opfit::kernels {
namespace {

std::uint8_t byte_at_steps(double steps, const ByteFormat& format) {
  return saturate(steps + format.zero_point, {format.lowest, format.highest});
}

TEST_CASE("a multiplier rounds its product upward, and its shift away from zero") {
  CHECK(Multiplier::of(0.5).times(-3) == -1);
  CHECK(Multiplier::of(0.25).times(-6) == -2);
  CHECK(Multiplier::of(0.25).times(5) == 2);
  CHECK(Multiplier::of(3).times(-7) == -21);
  CHECK(Multiplier::of(0.25).times_wide(5) == 1);
  for (const double lost : {0.0, 1e-12, std::nan("")}) CHECK(Multiplier::of(lost).mantissa == 0);
}

TEST_CASE("sums are scaled as TFLite does it, however large they are") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const bool is_fixed = seed % 2 == 0;
    const std::int64_t columns = random.between(1, kStrip);
    const ByteFormat format = random.format(random.byte_element());
    BlockOfSums sums{};
    std::vector<double> factors;
    std::vector<std::uint8_t> expected(kBlockRows * columns);
    for (std::int64_t column = 0; column < columns; ++column) {
      const int exponent = static_cast<int>(random.between(-33, 3));
      factors.push_back(std::ldexp(column % 2 == 0 ? 1 : random.real(0.5F, 1), exponent));
      for (std::int64_t row = 0; row < kBlockRows; ++row) {
        const double on_a_tie = static_cast<double>(random.between(-300, 300)) / 2 / factors.back();
        const auto sum = static_cast<std::int32_t>(
            saturate(row < 2 ? (row - 0.5) * 1e10 : on_a_tie + random.between(-1, 1),
                     {INT32_MIN, INT32_MAX}));
        sums[(row * kStrip) + column] = sum;
        expected[(row * columns) + column] = byte_at_steps(
            is_fixed ? Multiplier::of(factors.back()).times(sum) : std::round(sum * factors.back()),
            format);
      }
    }
    Chain chain;
    chain.scale(is_fixed ? Operation::kScaleFixed : Operation::kScaleReal, factors, format);
    chain.finish();
    CHECK((on_every_machine<std::uint8_t>(
               kBlockRows * columns, [&](const Machine& machine, std::byte* y) {
                 chain.run(*machine.set, {{}, y, columns},
                           {{0, kBlockRows}, {0, columns}, sums.bytes()});
               }) == expected));
  }
}

TEST_CASE("bytes are added, subtracted and multiplied as TFLite does it") {
  constexpr std::int64_t kCount = 1001;
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const Element element = random.byte_element();
    const bool multiplies = seed % 3 == 0;
    const Pointwise call{.operation = multiplies ? Operation::kMultiplyFixed : Operation::kAddFixed,
                         .a_format = random.format(element),
                         .b_format = random.format(element),
                         .y_format = random.format(element)};
    const FixedSum by{20, Multiplier::of(0.5), Multiplier::of(random.real(0, 0.5F)),
                      Multiplier::of(multiplies ? 0.01 : 0x1p-20), seed % 3 == 1};
    const Array<std::byte> a = random.elements(element, kCount);
    const Array<std::byte> b = random.elements(element, kCount);
    std::vector<std::uint8_t> expected(kCount);
    for (std::int64_t index = 0; index < kCount; ++index) {
      const int x =
          static_cast<int>(value_at(a.bytes(), element, index)) - call.a_format.zero_point;
      const int y =
          static_cast<int>(value_at(b.bytes(), element, index)) - call.b_format.zero_point;
      expected[index] =
          byte_at_steps(multiplies ? by.result.times(x * y) : by.of(x, y), call.y_format);
    }
    Chain chain;
    const Chain::Term first = chain.matrix(0, 1);
    chain.fixed(call, by, first, chain.matrix(1, 1));
    chain.finish();
    const std::vector arguments{a.bytes(), b.bytes()};
    CHECK((on_every_machine<std::uint8_t>(kCount, [&](const Machine& machine, std::byte* y) {
             chain.run(machine, {arguments, y, kCount}, 1);
           }) == expected));
  }
}

}  // namespace
}  // namespace opfit::kernels
