// Quantizers and dequantizers. A constant format needs no rule, since the Translator rounds every
// result to its own; TFLite has no other kind, so those are spelled out.
#include <algorithm>

#include "core/ops/call.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

Held whole_steps(LiteAssembly& out, const Held& x, const Held& scale, const Held& zero,
                 DType type) {
  Held steps = out.unary("ROUND", out.binary("DIV", x, scale));
  if (!zero.is_absent()) steps = out.binary("ADD", steps, out.as_floats(zero));
  const auto [lowest, highest] = integer_range(type);
  return out.as(out.clamped(steps, static_cast<double>(lowest), static_cast<double>(highest)),
                {type});
}

}  // namespace

Held converted(Translator& from) {
  Held x = from.input(0);
  if (from.layer().inputs.size() == 1) return x;
  if (!from.node().domain.empty() || from.node().integer("block_size", 0) != 0)
    refuse(from.layer().op + " with scales that are computed at run time");
  const auto along_axis = [&](std::size_t index) {
    const Held values = from.input(index);
    if (values.is_absent() || values.size() == 1)
      return values.is_absent() ? values : reshaped(values, {});
    return reshaped(values,
                    ops::joined({values.size()}, Shape(x.rank() - 1 - from.axis(1, x.rank()), 1)));
  };
  LiteAssembly& out = from.out;
  const Held zero = along_axis(2);
  if (from.layer().traits->conversion == ops::Conversion::kQuantize)
    return whole_steps(out, x, along_axis(1), zero, from.type());
  const Held steps = out.as_floats(x);
  return out.binary("MUL", zero.is_absent() ? steps : out.binary("SUB", steps, out.as_floats(zero)),
                    along_axis(1));
}

Held quantized_dynamically(Translator& from) {
  constexpr double kSteps = 255;
  constexpr double kLeastScale = 1e-30;  // for a tensor of zeros
  LiteAssembly& out = from.out;
  const Held x = out.as_floats(from.input(0));
  const auto extreme = [&](std::string_view reduction, std::string_view with_zero) {
    const Held all = out.reduced(reduction, x, ops::first_integers(x.rank()));
    return out.binary(with_zero, reshaped(all, {}), 0);
  };
  const Held least = extreme("REDUCE_MIN", "MINIMUM");
  const Held range = out.binary("SUB", extreme("REDUCE_MAX", "MAXIMUM"), least);
  const Held scale = out.binary("MAXIMUM", out.binary("DIV", range, kSteps), kLeastScale);
  const Held zero = whole_steps(out, out.unary("NEG", least), scale, {}, DType::kUint8);
  from.give(scale, 1);
  from.give(zero, 2);
  return whole_steps(out, x, scale, zero, DType::kUint8);
}

}  // namespace opfit::conversion::from_onnx
