// Nodes that are TFLite's operators already, in the text of an ONNX model.
#include <algorithm>

#include "core/analysis/analysis.h"
#include "core/base/text.h"
#include "core/base/transformed.h"
#include "core/model/edit.h"
#include "core/model/tflite/builder.h"
#include "core/model/tflite/operators.h"
#include "core/ops/cast.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr std::string_view kMark = "verbatim.";

// With the very type that the model states.
Held verbatim_input(Translator& from, std::size_t index) {
  if (!from.has(index)) return {};
  const Operand& operand = from.layer().inputs[index];
  Held x = from.read(operand);
  if (from.is_constant(index) || !x.format.is_quantized()) return x;
  if (!operand.converted) return from.out.as_floats(x);
  return from.out.as(x, activation_format(from.layers().analysis(), *operand.quantization));
}

// ONNX cannot dequantize the int64 that a product of int16 has as its bias.
void widen_bias(LiteAssembly& out, std::string_view op, Helds& inputs) {
  const bool is_transposed = op == "TRANSPOSE_CONV";
  const std::size_t bias = is_transposed ? 3 : 2;
  if ((!is_transposed && !is_one_of(op, {"CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED"})) ||
      inputs.size() <= bias || inputs[bias].is_absent() || !out.is_constant(inputs[bias]) ||
      inputs[is_transposed ? 2 : 0].format.type != DType::kInt16)
    return;
  inputs[bias] = out.constant(ops::cast(out.elements(inputs[bias]), DType::kInt64),
                              inputs[bias].format.quantization);
}

DType usual_result(const Node& node, const Helds& inputs, std::size_t index) {
  if (node.op.starts_with("LOGICAL_") ||
      is_one_of(node.op, {"EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"}))
    return DType::kBool;
  for (const char* option : {"output_type", "out_data_type", "out_type"}) {
    if (node.attribute(option) != nullptr) return tflite::type_named(node.text(option, ""));
  }
  if (node.op == "TOPK_V2" && index == 1) return DType::kInt32;
  const auto is_real = [](const Held& x) { return !x.is_absent() && x.format.is_real(); };
  return inputs.empty() || std::ranges::any_of(inputs, is_real)
             ? DType::kFloat32
             : inputs[node.op == "SPLIT" || node.op.starts_with("SELECT") ? inputs.size() - 1 : 0]
                   .format.type;
}

// As the operator's own rule gives them, in a model of that one node.
void infer_shapes(LiteAssembly& out, const Node& node, const Helds& inputs,
                  std::vector<Assembly::Result>& results) {
  tflite::Builder builder;
  std::vector<ValueId> ends;
  const std::vector<ValueId> operands = transformed(inputs, [&](const Held& x) {
    if (x.is_absent()) return kAbsent;
    if (out.is_constant(x)) return builder.add_constant("", out.elements(x), x.format.quantization);
    return ends.emplace_back(
        builder.add("", Type::of(x.format.type, x.shape()), x.format.quantization));
  });
  const std::vector<ValueId> outputs = transformed(results, [&](const Assembly::Result& result) {
    return builder.add("", {result.format.type}, result.format.quantization);
  });
  builder.add_node(node.op, operands, outputs, node.attributes);
  const Graph graph = std::move(builder).finish(ends, outputs);
  const Analysis analysis = analyse(graph);
  for (std::size_t at = 0; at < results.size(); ++at) {
    const std::optional<Shape> shape = analysis.type(graph.outputs()[at]).shape();
    const Fault* fault = analysis.fault(0);
    if (!shape && fault != nullptr && fault->kind != Fault::Kind::kUnknownOperator)
      refuse("an invalid node: " + fault->detail);
    if (!shape) refuse(node.op + " with a result of no known shape", "Declare that result's type.");
    results[at].shape = *shape;
  }
}

}  // namespace

Graph with_verbatim_nodes_marked(const Graph& graph) {
  const auto names = [&](const std::vector<ValueId>& values) {
    return transformed(values,
                       [&](ValueId id) { return id == kAbsent ? "" : graph.value(id).name; });
  };
  if (graph.format() == FileFormat::kTflite) return graph;
  Edit edit;
  for (const Node& node : graph.nodes()) {
    if (node.domain == tflite::kBuiltin || node.domain == tflite::kCustom) {
      edit.nodes.push_back({node.name,
                            node.op,
                            std::string(kMark) + node.domain,
                            names(node.inputs),
                            names(node.outputs),
                            {},
                            &node});
    }
  }
  return edit.nodes.empty() ? graph : edited(graph, edit);
}

bool is_verbatim(const Node& node) {
  return node.domain.starts_with(kMark) &&
         is_one_of(node.domain.substr(kMark.size()), {tflite::kBuiltin, tflite::kCustom});
}

Held verbatim(Translator& from) {
  const Node& node = from.node();
  std::string domain = node.domain.substr(kMark.size());
  const bool is_custom = domain == tflite::kCustom;
  if (!is_custom && !tflite::has_builtin(node.op)) refuse(domain + "." + node.op);
  Helds inputs;
  for (std::size_t at = 0; at < node.inputs.size(); ++at)
    inputs.push_back(verbatim_input(from, at));
  widen_bias(from.out, node.op, inputs);

  std::vector<Assembly::Result> results;
  bool is_sized = true;
  for (std::size_t at = 0; at < node.outputs.size(); ++at) {
    if (node.outputs[at] == kAbsent) refuse(node.op + " with an output left out");
    const Analysis& analysis = from.layers().analysis();
    const Type& own = analysis.type(node.outputs[at]);
    const DType type = own.is_known() ? own.element : usual_result(node, inputs, at);
    results.push_back(
        {own.shape().value_or(Shape{}), from.stated_format(at).value_or(Format{type})});
    is_sized = is_sized && own.is_static();
  }
  if (!is_sized) infer_shapes(from.out, node, inputs, results);

  Attributes options = node.attributes;
  if (is_custom && !options.empty())
    options = {{std::string(tflite::kCustomOptions), tflite::custom_options(node.attributes)}};
  const Helds made = from.out.add_giving(node.op, inputs, results, std::move(options));
  from.out.keep_last(std::move(domain));
  for (std::size_t at = 1; at < made.size(); ++at) from.give(made[at], at);
  return made[0];
}

}  // namespace opfit::conversion::from_onnx
