#include "core/ops/integer_math.h"

#include <array>
#include <numeric>

#include "core/ops/arithmetic.h"
#include "core/ops/elementwise.h"
#include "core/ops/products.h"
#include "core/ops/spatial.h"

namespace opfit::ops {
namespace {

// kernels::Rescale for every sum: each member broadcasts to them.
struct Rescales {
  Tensor multiplier;
  Tensor bias = scalar<std::int32_t>(0);
  Tensor offset = scalar(0.0F);
};

// A per-tensor 8-bit format, out of its tensors.
struct ByteFormat {
  explicit ByteFormat(const Format& format)
      : scale(static_cast<float>(real_of(format.scale, "the scale"))),
        zero_point(integer_of(format.zero_point, "the zero point")),
        range(format.range) {
    if (!is_8_bit_integer(format.type)) fail("{} is not int8 or uint8", name_of(format.type));
  }

  float scale;
  std::int64_t zero_point;
  kernels::Range range;
};

// Fills `y` with finish(sum, rescale).
template <class To, class Finish>
void finish_sums(const Tensor& sums, const Rescales& by, Tensor& y, Finish finish) {
  const Shape& shape = sums.shape();
  const std::int32_t* sum = sums.values<std::int32_t>().data();
  const float* multipliers = by.multiplier.values<float>().data();
  const std::int32_t* biases = by.bias.values<std::int32_t>().data();
  const float* offsets = by.offset.values<float>().data();
  To* to = y.mutable_values<To>().data();
  Walk walk(shape, {broadcast_strides(by.multiplier.shape(), shape),
                    broadcast_strides(by.bias.shape(), shape),
                    broadcast_strides(by.offset.shape(), shape)});
  while (walk.next()) {
    for (std::int64_t i = 0; i < walk.length(); ++i) {
      *to++ = finish(*sum++, {.multiplier = multipliers[walk.at(0, i)],
                              .bias = biases[walk.at(1, i)],
                              .offset = offsets[walk.at(2, i)]});
    }
  }
}

Tensor to_real(const Tensor& sums, const Rescales& by) {
  Tensor y(DType::kFloat32, sums.shape());
  finish_sums<float>(sums, by, y, [](std::int32_t sum, const kernels::Rescale& rescale) {
    return kernels::rescale(sum, rescale);
  });
  return y;
}

// `by` leads to the steps of `result`.
Tensor to_format(const Tensor& sums, const Rescales& by, const Format& result) {
  const ByteFormat format(result);
  Tensor y(result.type, sums.shape());
  finish_sums<std::uint8_t>(sums, by, y, [format](std::int32_t sum, const kernels::Rescale& each) {
    return kernels::requantize(sum, each, format.zero_point, format.range);
  });
  return y;
}

// The weights' scale, shaped to broadcast against the sums.
Tensor channel_scales(std::string_view op, const Node& node, const Quantized& weights,
                      const Tensor& sums) {
  const Tensor& scale = weights.format.scale;
  if (scale.size() == 1) return scale.reshaped({});
  const std::optional<std::int64_t> axis = output_channel_axis(op, node, weights.stored.rank());
  if (!axis || scale.shape()[*axis] != scale.size()) {
    fail("the weights' scale varies along another axis than the output channels");
  }
  const Tensor flat = scale.reshaped({scale.size()});
  return op == "Conv" ? along_channels(flat, sums) : flat;
}

// The real value of each byte.
std::array<float, 256> dequantization_table(const Format& format) {
  const ByteFormat bytes(format);
  const std::int64_t lowest = format.type == DType::kInt8 ? -128 : 0;
  std::array<float, 256> table{};
  for (std::int64_t stored = lowest; stored < lowest + 256; ++stored) {
    table[static_cast<std::uint8_t>(stored)] =
        kernels::dequantize(stored, bytes.scale, bytes.zero_point);
  }
  return table;
}

}  // namespace

std::optional<std::int64_t> output_channel_axis(std::string_view op, const Node& node,
                                                std::int64_t rank) {
  if (rank < 2) return std::nullopt;
  return op == "Conv" || (op == "Gemm" && node.integer("transB", 0) != 0) ? 0 : rank - 1;
}

Tensor integer_sums(std::string_view op, const Node& node, const Quantized& x,
                    const Quantized& weights) {
  const Tensor a = centred(x);
  const Tensor b = centred(weights);
  if (op == "Conv") return convolution(node, a, b);
  return op == "Gemm" ? general_product(node, a, b) : matrix_product(a, b);
}

Tensor integer_product(std::string_view op, const Node& node, const Quantized& x,
                       const Quantized& weights, const Tensor* bias, const Format* result) {
  const Tensor sums = integer_sums(op, node, x, weights);
  const Tensor x_scale =
      multiply(scalar(node.real("alpha", 1)), scalar_of(x.format.scale, "the input's scale"));
  Rescales by{.multiplier = multiply(x_scale, channel_scales(op, node, weights, sums))};
  if (bias != nullptr) {
    const Tensor shaped = op == "Conv" ? along_channels(*bias, sums) : *bias;
    if (bias->type() == DType::kInt32) {
      by.bias = shaped;
    } else {
      by.offset = multiply(scalar(node.real("beta", 1)), shaped);
    }
  }
  if (result == nullptr) return to_real(sums, by);
  by.multiplier = divide(by.multiplier, result->scale);
  by.offset = divide(by.offset, result->scale);
  return to_format(sums, by, *result);
}

Tensor integer_global_average(const Quantized& x, const Format& result) {
  const Tensor values = centred(x);
  require_rank_from(values, 2, "the input");
  const std::int64_t count = volume(values.shape(), 2, values.rank());
  if (count == 0 || count > INT32_MAX / 255) fail("cannot average {} values in 32 bits", count);
  Tensor sums(DType::kInt32, joined(extents(values.shape(), 0, 2), Shape(values.rank() - 2, 1)));
  const std::int16_t* plane = values.values<std::int16_t>().data();
  for (std::int32_t& sum : sums.mutable_values<std::int32_t>()) {
    sum = std::accumulate(plane, plane + count, 0);
    plane += count;
  }
  const Tensor unit = multiply(result.scale, scalar(static_cast<float>(count)));
  return to_format(sums, {.multiplier = divide(x.format.scale, unit)}, result);
}

Tensor combine_quantized(std::string_view op, const Quantized& a, const Quantized& b,
                         const Format& result, kernels::Rounding rounding) {
  const std::array<float, 256> first = dequantization_table(a.format);
  const std::array<float, 256> second = dequantization_table(b.format);
  const ByteFormat format(result);
  const bool adds = op == "Add";
  const auto combine = [&](std::uint8_t x, std::uint8_t y) -> std::uint8_t {
    const float real = adds ? first[x] + second[y] : first[x] * second[y];
    return kernels::quantize(real, format.scale, format.zero_point, format.range, rounding);
  };
  return zipped<std::uint8_t>(a.stored, b.stored, combine, result.type);
}

}  // namespace opfit::ops
