#include "core/ops/quantized_form.h"

#include <string>

#include "core/base/parse_integer.h"
#include "core/base/text.h"

namespace opfit::ops {
namespace {

constexpr OperandSlots triple(std::size_t first) { return {first, first + 1, first + 2}; }
constexpr OperandSlots result(std::size_t scale) { return {kAbsent, scale, scale + 1}; }

QuantizedForm concat_form(const Node& node) {
  QuantizedForm form{"Concat", {}, result(0)};
  for (std::size_t first = 2; first < node.inputs.size(); first += 3) {
    form.inputs.push_back(triple(first));
  }
  return form;
}

}  // namespace

std::optional<QuantizedForm> quantized_form(const Node& node) {
  const std::string_view op = node.op;
  const bool is_contrib = node.domain == "com.microsoft";
  if (!op.starts_with('Q') || (!is_contrib && !node.domain.empty())) return std::nullopt;
  if (op == "QLinearConv") return QuantizedForm{"Conv", {triple(0), triple(3), {8}}, result(6)};
  if (node.is("QLinearMatMul")) return QuantizedForm{"MatMul", {triple(0), triple(3)}, result(6)};
  if (!is_contrib) return std::nullopt;
  if (op == "QGemm") return QuantizedForm{"Gemm", {triple(0), triple(3), {6}}, result(7)};
  if (op == "QLinearConcat") return concat_form(node);
  if (op == "QLinearWhere") return QuantizedForm{"Where", {{0}, triple(1), triple(4)}, result(7)};
  for (const std::string_view plain : {"Add", "Mul"}) {
    if (op == "QLinear" + std::string(plain)) {
      return QuantizedForm{plain, {triple(0), triple(3)}, result(6)};
    }
  }
  for (const std::string_view plain :
       {"Sigmoid", "LeakyRelu", "Softmax", "AveragePool", "GlobalAveragePool", "ReduceMean"}) {
    if (op == "QLinear" + std::string(plain)) return QuantizedForm{plain, {triple(0)}, result(3)};
  }
  return std::nullopt;
}

Node plain_node(const Node& node, std::string_view op) {
  Node plain = node;
  plain.op = op;
  plain.domain.clear();
  return plain;
}

Conversion conversion_of(const Node& node) {
  const std::string_view op = node.op;
  if (!op.ends_with("uantizeLinear") && op != "FixNeuron") return Conversion::kNone;
  if (!is_one_of(node.domain, {"", "com.microsoft", "ai.onnx.contrib", "com.vai.quantize",
                               "com.amd.quark", "vai"})) {
    return Conversion::kNone;
  }
  if (is_one_of(op, {"QuantizeLinear", "VitisQuantizeLinear", "ExtendedQuantizeLinear"})) {
    return Conversion::kQuantize;
  }
  if (is_one_of(op, {"DequantizeLinear", "VitisDequantizeLinear", "ExtendedDequantizeLinear"})) {
    return Conversion::kDequantize;
  }
  return op == "FixNeuron" ? Conversion::kRoundTrip : Conversion::kNone;
}

std::optional<std::int64_t> fixed_point_attribute(const Node& node, std::string_view name) {
  if (const auto* number = node.find<std::int64_t>(name)) return *number;
  return parse_integer<std::int64_t>(node.text(name, ""));
}

}  // namespace opfit::ops
