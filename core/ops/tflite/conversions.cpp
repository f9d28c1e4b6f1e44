// Operators that change a type or a number format.
#include <cmath>
#include <cstring>

#include "core/kernels/fixed_point.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

Tensor quantize_or_rescale(const Call& call) {
  if (is_float(call.input(0).type())) return from_reals(call.node, call.input(0));
  const Format x = format_of(stated_input(call.node, 0), "the input");
  const Format y = output_format(call.node);
  const auto by = kernels::Multiplier::of(x.exact() / y.scale);
  return stored(each_of<std::int32_t>(steps_of(call.input(0), x.zero_point),
                                      [by](std::int32_t step) { return by.times(step); }),
                y);
}

Tensor dequantized(const Call& call) { return reals(call); }

Tensor densified(const Call& call) { return call.input(0); }

Tensor cast_as_stated(const Call& call) {
  return cast(call.input(0), stated_output(call.node).type.element);
}

// A wider element is the last axis of narrower ones.
Shape bitcast_shape(const Call& call) {
  const int from = bit_width(call.input(0).type());
  const int to = bit_width(stated_output(call.node).type.element);
  if (from < 8 || to < 8) fail("only whole bytes can be read as another type");
  Shape shape = call.input(0).shape();
  if (from > to) shape.push_back(from / to);
  if (from < to) {
    if (shape.empty() || shape.back() != to / from)
      fail("the last extent of {} must be {}", listed(shape), to / from);
    shape.pop_back();
  }
  return shape;
}

Tensor bitcast(const Call& call, const Shape& shape) {
  const DType type = stated_output(call.node).type.element;
  if (type == DType::kBool) fail("bytes cannot be read as bool");
  Tensor y = unfilled(type, shape);
  std::memcpy(y.mutable_bytes().data(), call.input(0).bytes().data(), y.bytes().size());
  return y;
}

// To the nearest of the levels from `min` to `max`, which are moved so that one of them is 0.
Tensor fake_quantized(const Call& call) {
  const Node& node = call.node;
  const std::int64_t bits = node.integer("num_bits", 0);
  if (bits < 1 || bits > 16) fail("num_bits is {}, but must be from 1 to 16", bits);
  const auto highest = static_cast<float>((1 << bits) - 1);
  const float lowest = node.integer("narrow_range", 0) != 0 ? 1 : 0;
  const float scale = (node.real("max", 0) - node.real("min", 0)) / (highest - lowest);
  if (!std::isfinite(scale) || scale <= 0) fail("min must be below max");
  const float zero =
      std::round(std::clamp(lowest - (node.real("min", 0) / scale), lowest, highest));
  const float least = (lowest - zero) * scale;
  const float most = (highest - zero) * scale;
  return each_of<float>(reals(call), [=](float x) {
    return (std::round((std::clamp(x, least, most) - least) * (1 / scale)) * scale) + least;
  });
}

}  // namespace

void add_conversions(Entries& entries) {
  entries.add<same_shape, quantize_or_rescale>("QUANTIZE", "QuantizeLinear");
  entries.add<same_shape, dequantized>("DEQUANTIZE", "DequantizeLinear");
  entries.add<same_shape, densified>("DENSIFY", "Identity");
  entries.add<same_shape, cast_as_stated>("CAST", "Cast");
  entries.add<bitcast_shape, bitcast>("BITCAST");
  entries.add<same_shape, fake_quantized>("FAKE_QUANT");
}

}  // namespace opfit::ops::lite
