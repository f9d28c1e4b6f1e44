#include "core/ops/integer_math.h"

#include <array>
#include <numeric>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/elementwise.h"
#include "core/ops/products.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

// kernels::Rescale for every sum: each member broadcasts to them.
struct Rescales {
  Tensor multiplier;
  Tensor bias = scalar<std::int32_t>(0);
  Tensor offset = scalar(0.0F);
};

Tensor scale_of(const NumberFormat& format) { return scalar(static_cast<float>(format.scale())); }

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
Tensor to_format(const Tensor& sums, const Rescales& by, const NumberFormat& result) {
  const kernels::ByteFormat format = byte_format(result);
  Tensor y(result.type, sums.shape());
  finish_sums<std::uint8_t>(sums, by, y, [format](std::int32_t sum, const kernels::Rescale& each) {
    return kernels::requantize(sum, each, format.zero_point, {format.lowest, format.highest});
  });
  return y;
}

// The weights' scale, shaped to broadcast against the sums.
Tensor channel_scales(std::string_view op, const NumberFormat& weights, const Tensor& sums) {
  if (weights.scales.size() == 1) return scale_of(weights);
  const Tensor flat =
      cast(Tensor::of({std::ssize(weights.scales)}, weights.scales), DType::kFloat32);
  return op == "Conv" ? along_channels(flat, sums) : flat;
}

// The real value of each byte.
std::array<float, 256> dequantization_table(const NumberFormat& format) {
  const kernels::ByteFormat bytes = byte_format(format);
  std::array<float, 256> table{};
  for (std::int64_t stored = bytes.lowest; stored <= bytes.highest; ++stored) {
    table[static_cast<std::uint8_t>(stored)] =
        kernels::dequantize(stored, bytes.scale, bytes.zero_point);
  }
  return table;
}

}  // namespace

Tensor integer_sums(std::string_view op, const Node& node, const Quantized& x,
                    const Quantized& weights) {
  const Tensor a = centred(x);
  const Tensor b = centred(weights);
  if (op == "Conv") return convolution(node, a, b);
  return op == "Gemm" ? general_product(node, a, b) : matrix_product(a, b);
}

Tensor integer_product(std::string_view op, const Node& node, const Quantized& x,
                       const Quantized& weights, const Tensor* bias, const NumberFormat* result) {
  const Tensor sums = integer_sums(op, node, x, weights);
  const Tensor x_scale = multiply(scalar(node.real("alpha", 1)), scale_of(x.format));
  Rescales by{.multiplier = multiply(x_scale, channel_scales(op, weights.format, sums))};
  if (bias != nullptr) {
    const Tensor shaped = op == "Conv" ? along_channels(*bias, sums) : *bias;
    if (bias->type() == DType::kInt32) {
      by.bias = shaped;
    } else {
      by.offset = multiply(scalar(node.real("beta", 1)), shaped);
    }
  }
  if (result == nullptr) return to_real(sums, by);
  by.multiplier = divide(by.multiplier, scale_of(*result));
  by.offset = divide(by.offset, scale_of(*result));
  return to_format(sums, by, *result);
}

Tensor integer_global_average(const Quantized& x, const NumberFormat& result) {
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
  const Tensor unit = multiply(scale_of(result), scalar(static_cast<float>(count)));
  return to_format(sums, {.multiplier = divide(scale_of(x.format), unit)}, result);
}

Tensor combine_quantized(std::string_view op, const Quantized& a, const Quantized& b,
                         const NumberFormat& result) {
  const std::array<float, 256> first = dequantization_table(a.format);
  const std::array<float, 256> second = dequantization_table(b.format);
  const kernels::ByteFormat format = byte_format(result);
  const bool adds = op == "Add";
  const auto combine = [&](std::uint8_t x, std::uint8_t y) -> std::uint8_t {
    const float real = adds ? first[x] + second[y] : first[x] * second[y];
    return kernels::quantize(real, format);
  };
  return zipped<std::uint8_t>(a.stored, b.stored, combine, result.type);
}

}  // namespace opfit::ops
