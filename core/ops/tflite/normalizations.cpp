// Operators that scale each row of the last axis by something of the whole row.
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/fractions.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

using kernels::Multiplier;
using Row = std::span<std::int32_t>;

Shape shape_of_rows(const Call& call) {
  require_rank_from(call.input(0), 1, "the input");
  return call.input(0).shape();
}

// A copy of `x`, with `change` made to each row.
template <class T, class Change>
Tensor with_each_row(const Tensor& x, Change change) {
  Tensor y = copy_of(x);
  const std::int64_t length = x.shape().back();
  for (std::int64_t first = 0; first < y.size(); first += length)
    change(y.mutable_values<T>().subspan(first, length));
  return y;
}

// Exponentials with 5 bits before the point, and their sum with 12.
Tensor softmax_of_bytes(const Tensor& steps, double scale, int result_bits) {
  std::array<std::int32_t, 256> powers{};
  const Multiplier by = Multiplier::of(std::min(scale, 7.0) * 0x1p26);
  for (std::int32_t below = 0; below < std::ssize(powers); ++below) {
    if (std::int64_t{below} << by.left_shift() > std::int64_t{31} << 26) break;
    powers[below] = kFractions32.exp(by.times(-below), 5);
  }
  return with_each_row<std::int32_t>(steps, [&](Row row) {
    const std::int32_t largest = std::ranges::max(row);
    std::int64_t sum = 0;
    for (std::int32_t& value : row) {
      value = powers[largest - value];
      sum += kernels::halved(value, 12);
    }
    const int excess = std::bit_width<std::uint64_t>(sum >> 32);
    Multiplier share = inverse_of(static_cast<std::uint32_t>(sum >> excess));
    share.exponent += result_bits - 12 - excess;
    for (std::int32_t& value : row) value = share.times(value);
  });
}

// From a table of exp between -10 and 0, and one of 1 / (1 + x) between 0 and 1.
Tensor softmax_of_words(const Tensor& steps, double scale) {
  constexpr Interpolation::Axis kResults{2.0 / UINT16_MAX, 0};
  static const Interpolation kExp({10.0 / UINT16_MAX, INT16_MAX}, kResults, DType::kFloat64,
                                  [](const Tensor& x) { return result_of("Exp", {&x}); });
  static const Interpolation kOverOnePlus(
      {1.0 / UINT16_MAX, INT16_MIN}, kResults, DType::kFloat64,
      [](const Tensor& x) { return divide(scalar(1.0), add(x, scalar(1.0))); });
  const Multiplier by = Multiplier::of(std::min(scale / (10.0 / UINT16_MAX), 0x1p14));
  return with_each_row<std::int32_t>(steps, [&](Row row) {
    const std::int32_t largest = std::ranges::max(row);
    std::uint64_t sum = 0;
    for (std::int32_t& value : row) {
      value = kExp(by.times(value - largest) + INT16_MAX);
      sum += value;
    }
    const int bits = std::bit_width(sum) - 1;
    const auto fraction = static_cast<std::int32_t>((((sum << 17) >> bits) + 1) >> 1);
    const std::int32_t inverse = kOverOnePlus(fraction - 65536 + INT16_MIN);
    for (std::int32_t& value : row) value = kernels::halved(value * inverse, bits);
  });
}

Tensor softmax_of_rows(const Call& call) {
  const Node& node = call.node;
  const float beta = node.real("beta", 0);
  if (is_quantized(stated_input(node, 0)) && beta >= 0) {
    const Format x = input_format(node);
    Format y = output_format(node);
    // LiteRT fills the result's type, whatever format the file states.
    if (bit_width(x.type) == 8 && bit_width(y.type) <= 16) {
      y.zero_point = static_cast<std::int32_t>(y.range.lowest);
      return stored(softmax_of_bytes(input_steps(call), x.exact() * beta, bit_width(y.type)), y);
    }
    if (y.type == DType::kInt16)
      return stored(softmax_of_words(input_steps(call), x.exact() * beta), y);
  }
  const Tensor x = beta == 1 ? reals(call) : multiply(reals(call), scalar(beta));
  return from_reals(node, result_of("Softmax", {&x}));
}

Tensor log_softmax_of_rows(const Call& call) {
  const Tensor x = reals(call);
  return from_reals(call.node, result_of("LogSoftmax", {&x}));
}

Tensor unit_rows(const Call& call) {
  if (is_8_bit_integer(call.input(0).type())) {
    const Tensor steps = with_each_row<std::int32_t>(input_steps(call), [&](Row row) {
      const double sum = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
      Multiplier by = inverse_root_of(saturated(sum));
      // The result is in 128ths. LiteRT rounds a uint8 twice on its way there.
      const int early_bits = call.input(0).type() == DType::kUint8 ? 7 : 0;
      by.exponent += 7 - early_bits;
      for (std::int32_t& value : row) value = by.times(value << early_bits);
    });
    return stored(steps, output_format(call.node));
  }
  return from_reals(call.node, with_each_row<float>(reals(call), [](std::span<float> row) {
                      const double sum =
                          std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
                      const float norm = std::max(static_cast<float>(std::sqrt(sum)), 1e-6F);
                      for (float& value : row) value /= norm;
                    }));
}

Tensor locally_normalized(const Call& call) {
  const Node& node = call.node;
  const Tensor x = reals(call);
  if (x.size() == 0) return from_reals(node, x);
  const std::int64_t channels = x.shape().back();
  const std::int64_t size = (2 * std::min(node.integer("radius", 0), channels)) + 1;
  const Tensor rows = x.reshaped({x.size() / channels, channels});
  const Tensor y = result_of("LRN", {&rows},
                             {{"size", size},
                              {"alpha", node.real("alpha", 0) * static_cast<float>(size)},
                              {"beta", node.real("beta", 0)},
                              {"bias", node.real("bias", 0)}});
  return from_reals(node, y.reshaped(x.shape()));
}

}  // namespace

void add_normalizations(Entries& entries) {
  entries.add<shape_of_rows, softmax_of_rows>("SOFTMAX", "Softmax");
  entries.add<shape_of_rows, log_softmax_of_rows>("LOG_SOFTMAX", "LogSoftmax");
  entries.add<shape_of_rows, unit_rows>("L2_NORMALIZATION", "LpNormalization");
  entries.add<shape_of_rows, locally_normalized>("LOCAL_RESPONSE_NORMALIZATION", "LRN");
}

}  // namespace opfit::ops::lite
