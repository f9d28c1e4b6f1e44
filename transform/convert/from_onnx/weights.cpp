#include "transform/convert/from_onnx/weights.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/window.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr int kLargestWeight = 127;

// Empty unless it is a finite constant that varies along that axis of `shape` alone.
std::optional<std::vector<double>> by_channel(Translator& from, const Operand& operand,
                                              const Shape& shape, std::int64_t axis) {
  if (!from.layers().analysis().constants().contains(operand.value)) return std::nullopt;
  const Held x = with_rank(from.read(operand), std::ssize(shape));
  if (x.rank() != std::ssize(shape) || x.size() != x.shape()[axis] ||
      (x.size() != 1 && x.size() != shape[axis]))
    return std::nullopt;
  std::vector<double> values = from.out.reals(x).to_doubles();
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return {};
  values.resize(shape[axis], values[0]);
  return values;
}

std::optional<Affine> normalization_of(Translator& from, const Layer& layer,
                                       std::int64_t channels) {
  const Node& node = from.layers().graph().node(layer.node);
  if (node.integer("training_mode", 0) != 0 || layer.outputs.size() > 1) return std::nullopt;
  std::vector<std::vector<double>> terms;  // the scale, the bias, the mean and the variance
  for (std::size_t index = 1; index < layer.inputs.size(); ++index) {
    auto values = by_channel(from, layer.inputs[index], {channels}, 0);
    if (!values) return std::nullopt;
    terms.push_back(std::move(*values));
  }
  Affine affine(channels);
  for (std::int64_t at = 0; at < channels; ++at) {
    affine.gains[at] = terms[0][at] / std::sqrt(terms[3][at] + node.real("epsilon", 1e-5F));
    affine.shifts[at] = terms[1][at] - (terms[2][at] * affine.gains[at]);
  }
  return affine;
}

bool changes_nothing(const std::vector<double>& gains) {
  return std::ranges::count(gains, 1) == std::ssize(gains);
}

template <class T>
std::span<T> row_of(Tensor& tensor, std::size_t row) {
  const std::size_t size = tensor.size() / tensor.shape()[0];
  return tensor.mutable_values<T>().subspan(row * size, size);
}

// Stored weights less their zero points, with a scale for each row.
struct Steps {
  Tensor values;
  std::vector<float> scales;

  void multiply(const std::vector<double>& gains) {
    for (std::size_t row = 0; row < gains.size(); ++row) {
      const int sign = static_cast<int>(gains[row] > 0) - static_cast<int>(gains[row] < 0);
      if (sign != 0) scales[row] *= static_cast<float>(std::abs(gains[row]));
      if (sign == 1 && scales[row] > 0) continue;
      for (std::int16_t& value : row_of<std::int16_t>(values, row))
        value = static_cast<std::int16_t>(scales[row] == 0  ? 0
                                          : scales[row] < 0 ? -sign * value
                                                            : sign * value);
      scales[row] = scales[row] == 0 ? 1 : std::abs(scales[row]);
    }
  }

  void make_symmetric() {
    for (std::size_t row = 0; row < scales.size(); ++row) {
      const std::span<std::int16_t> own = row_of<std::int16_t>(values, row);
      const auto [least, most] = std::ranges::minmax(own);
      const double factor = std::max(-least, +most) / static_cast<double>(kLargestWeight);
      if (factor <= 1) continue;
      scales[row] *= static_cast<float>(factor);
      for (std::int16_t& value : own)
        value = static_cast<std::int16_t>(std::lround(value / factor));
    }
  }

  bool has_one_scale() const { return std::ranges::count(scales, scales[0]) == std::ssize(scales); }

  Held as_constant(LiteAssembly& out, DType type, std::int16_t zero_point, bool is_per_axis) {
    if (zero_point != 0) {
      for (std::int16_t& value : values.mutable_values<std::int16_t>()) value += zero_point;
    }
    Quantization stated{scales};
    if (!is_per_axis && has_one_scale()) stated.scales.resize(1);
    stated.zero_points.assign(stated.scales.size(), zero_point);
    return out.constant(ops::cast(values, type), std::make_shared<Quantization>(std::move(stated)));
  }
};

// In int8 with no zero point if they fit that, or else in the older scheme of uint8.
Held integer_weights(LiteAssembly& out, const Held& weights, const std::vector<double>& gains,
                     bool has_bytes) {
  const NumberFormat numbers = weights.format.numbers();
  const bool is_spec =
      numbers.type == DType::kInt8 && changes_nothing(gains) &&
      std::ranges::count(numbers.zero_points, 0) == std::ssize(numbers.zero_points) &&
      std::ranges::min(numbers.scales) > 0;
  if (is_spec) return weights;
  Steps steps{ops::centred({out.elements(weights), numbers})};
  for (std::size_t row = 0; row < gains.size(); ++row)
    steps.scales.push_back(static_cast<float>(numbers.scale(row)));
  steps.multiply(gains);
  const auto [least, most] = std::ranges::minmax(steps.values.values<std::int16_t>());
  const bool fits_int8 = least >= -kLargestWeight - 1 && most <= kLargestWeight;
  if (has_bytes && steps.has_one_scale() && (!fits_int8 || out.bytes() == DType::kUint8)) {
    const bool keeps_zero = changes_nothing(gains) && numbers.is_per_tensor();
    const double zero =
        keeps_zero ? weights.format.retyped(DType::kUint8).zero_point() : std::max(-least, 0);
    if (least + zero >= 0 && most + zero <= UINT8_MAX)
      return steps.as_constant(out, DType::kUint8, static_cast<std::int16_t>(zero), false);
  }
  if (!fits_int8) {
    out.remark("weights with zero points are rounded again, to symmetric int8");
    steps.make_symmetric();
  }
  return steps.as_constant(out, DType::kInt8, 0, weights.format.is_per_axis());
}

// Absent if it would overflow.
Held integer_bias(LiteAssembly& out, const Product& product, std::vector<double> shifts) {
  const bool is_wide = product.x.format.type == DType::kInt16;
  Quantization stated = *product.weights.format.quantization;
  for (float& scale : stated.scales) scale *= product.x.format.quantization->scales[0];
  std::ranges::fill(stated.zero_points, 0);
  for (std::size_t at = 0; at < shifts.size(); ++at) {
    shifts[at] = std::round(shifts[at] / stated.scales[std::min(at, stated.scales.size() - 1)]);
    if (std::isnan(shifts[at]) || std::abs(shifts[at]) > (is_wide ? 0x1p39 : 0x1p31)) return {};
    if (!is_wide) shifts[at] = std::min<double>(shifts[at], INT32_MAX);
  }
  return out.constant(ops::cast(ops::vector_of(shifts), is_wide ? DType::kInt64 : DType::kInt32),
                      std::make_shared<Quantization>(std::move(stated)));
}

bool has_scales_by_row(const Held& weights) {
  return weights.format.is_quantized() && is_8_bit_integer(weights.format.type) &&
         (!weights.format.is_per_axis() || weights.format.quantization->axis == 0);
}

std::optional<Product> integer_product(LiteAssembly& out, const Held& x, const Held& weights,
                                       const Affine& affine, const Format& wanted) {
  if (!x.format.is_quantized() || !wanted.is_quantized() || !has_scales_by_row(weights)) return {};
  const bool has_bytes = x.format.type != DType::kInt16 && wanted.type != DType::kInt16;
  Product product{.weights = integer_weights(out, weights, affine.gains, has_bytes)};
  const DType type = has_bytes ? product.weights.format.type : DType::kInt16;
  product.x = out.as(x, x.format.retyped(type));
  product.result = wanted.retyped(type);
  product.bias = integer_bias(out, product, affine.shifts);
  return product.bias.is_absent() ? std::nullopt : std::optional(product);
}

}  // namespace

void Affine::then(const Affine& next) {
  for (std::size_t at = 0; at < gains.size(); ++at) {
    gains[at] *= next.gains[at];
    shifts[at] = (shifts[at] * next.gains[at]) + next.shifts[at];
  }
}

std::optional<Affine> affine_of(Translator& from, const Layer& layer, ValueId x, const Shape& shape,
                                std::int64_t axis) {
  const bool is_first = layer.inputs[0].value == x;
  if (layer.op == "BatchNormalization" && axis == 1 && is_first)
    return normalization_of(from, layer, shape[1]);
  if (!is_one_of(layer.op, {"Add", "Sub", "Mul", "Div"})) return std::nullopt;
  const auto values = by_channel(from, layer.inputs[is_first ? 1 : 0], shape, axis);
  if (!values || (layer.op == "Div" && (!is_first || std::ranges::count(*values, 0) > 0)))
    return {};
  Affine affine(shape[axis]);
  for (std::size_t at = 0; at < values->size(); ++at) {
    const double value = (*values)[at];
    if (layer.op == "Mul" || layer.op == "Div") {
      affine.gains[at] = layer.op == "Mul" ? value : 1 / value;
    } else {
      affine.gains[at] = layer.op == "Sub" && !is_first ? -1 : 1;
      affine.shifts[at] = layer.op == "Sub" && is_first ? -value : value;
    }
  }
  return affine;
}

void absorb_affine_layers(Translator& from, Affine& affine, std::int64_t axis) {
  if (ops::is_channels_last(from.node())) return;
  const Shape shape = from.shape();
  for (const Layer* last = &from.layer(); from.follower() != nullptr;) {
    const Layer& next = *from.follower();
    const std::optional<Affine> step = affine_of(from, next, last->outputs[0].value, shape, axis);
    if (!step) return;
    affine.then(*step);
    from.absorb(*(last = &next));
  }
}

Held float_weights(LiteAssembly& out, const Held& weights) {
  const Held own = out.settled(weights);
  const bool stays_small =
      out.is_constant(own) && own.format.is_quantized() && is_8_bit_integer(own.format.type);
  return stays_small ? out.add("DEQUANTIZE", {own}, {own.shape()}) : out.as_floats(own);
}

Product product_of(LiteAssembly& out, const Held& x, const Held& weights, const Affine& affine,
                   const Format& wanted) {
  Held own = out.is_constant(weights) ? out.settled(weights) : out.as_floats(weights);
  if (auto product = integer_product(out, x, own, affine, wanted)) return *product;
  if (!changes_nothing(affine.gains) && !out.is_constant(own)) {
    Shape column(own.rank(), 1);
    column[0] = own.shape()[0];
    own = out.binary("MUL", own, out.numbers(DType::kFloat32, column, affine.gains));
  } else if (!changes_nothing(affine.gains)) {
    Tensor scaled = ops::copy_of(out.reals(own));
    for (std::size_t row = 0; row < affine.gains.size(); ++row) {
      for (float& value : row_of<float>(scaled, row))
        value = static_cast<float>(value * affine.gains[row]);
    }
    own = out.constant(scaled);
  }
  return {out.as_floats(x), own,
          out.numbers(DType::kFloat32, {std::ssize(affine.shifts)}, affine.shifts)};
}

}  // namespace opfit::conversion::from_onnx
