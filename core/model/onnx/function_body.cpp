#include "core/model/schema.h"

#include <fmt/format.h>
#include <onnx/defs/schema.h>

#include "core/base/error.h"
#include "core/model/onnx/convert.h"
#include "core/model/onnx/graph_builder.h"
#include "core/model/onnx/schema_table.h"
#include "core/model/versions.h"

namespace opfit {
namespace {

constexpr const char* kOwnDomain = "opfit.function";

// The newest of the sorted `versions` that `opset` has; 0 if there is none.
int version_at(const std::vector<int>& versions, int opset) {
  const auto later = std::ranges::upper_bound(versions, opset);
  return later == versions.begin() ? 0 : *std::prev(later);
}

// A graph of that one node, with names that cannot clash.
onnx::NodeProto& add_call(const Node& node, std::span<const Type> inputs, onnx::GraphProto& graph) {
  onnx::NodeProto& call = *graph.add_node();
  call.set_op_type(node.op);
  call.set_domain(kOwnDomain);
  *call.mutable_attribute() = node.proto->attribute();
  for (std::size_t index = 0; index < node.inputs.size(); ++index) {
    std::string& name = *call.add_input();
    if (node.inputs[index] == kAbsent) continue;
    name = fmt::format("input {}", index);
    onnx::ValueInfoProto& input = *graph.add_input();
    input.set_name(name);
    to_proto(inputs[index], *input.mutable_type());
  }
  for (std::size_t index = 0; index < node.outputs.size(); ++index) {
    std::string& name = *call.add_output();
    if (node.outputs[index] == kAbsent) continue;
    name = fmt::format("output {}", index);
    graph.add_output()->set_name(name);
  }
  return call;
}

bool define(const onnx::OpSchema& schema, int opset, const onnx::NodeProto& call,
            std::span<const Type> inputs, onnx::FunctionProto& function) {
  if (const int version = version_at(schema.function_opset_versions(), opset); version != 0) {
    function = *schema.GetFunction(version);
    return true;
  }
  std::vector<onnx::TypeProto> types(inputs.size());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index].is_known()) to_proto(inputs[index], types[index]);
  }
  return schema.BuildContextDependentFunction(
      onnx::FunctionBodyBuildContextImpl(call, types), function,
      version_at(schema.context_dependent_function_opset_versions(), opset));
}

void add_defaults(const onnx::OpSchema& schema, onnx::FunctionProto& function) {
  for (const auto& [name, attribute] : schema.attributes()) {
    if (attribute.default_value.has_type())
      *function.add_attribute_proto() = attribute.default_value;
  }
}

// Within one opset, onnx 1.22 swapped what these two modes mean, and a file cannot say which it
// had.
void require_one_meaning(const Node& node) {
  const std::int64_t mode = node.integer("qk_matmul_output_mode", 0);
  if (!node.is("Attention") || node.output(3) == kAbsent || (mode != 1 && mode != 2)) return;
  throw Error::refusal(
      fmt::format("ONNX's releases disagree on what qk_matmul_output_mode {} means", mode), "",
      "Export the model with mode 0 or 3, or without Attention's fourth output.");
}

}  // namespace

bool has_function_body(const Node& node) {
  const onnx::OpSchema* schema = node.domain.empty() ? find_schema(node.op, node.opset) : nullptr;
  return schema != nullptr &&
         (version_at(schema->function_opset_versions(), node.opset) != 0 ||
          version_at(schema->context_dependent_function_opset_versions(), node.opset) != 0);
}

bool has_current_definition(const Node& node) {
  if (!has_function_body(node)) return false;
  const onnx::OpSchema& schema = *find_schema(node.op, node.opset);
  const int version = version_at(schema.function_opset_versions(), node.opset);
  return version == 0 ||
         std::ranges::all_of(schema.GetFunction(version)->node(), [&](const onnx::NodeProto& part) {
           return find_schema(part.op_type(), version) == find_schema(part.op_type(), node.opset);
         });
}

Graph function_body(const Node& node, std::span<const Type> inputs) {
  require_one_meaning(node);
  const onnx::OpSchema& schema = *find_schema(node.op, node.opset);
  const auto source = std::make_shared<Source>();
  onnx::ModelProto& model = *source->model;
  const onnx::NodeProto& call = add_call(node, inputs, *model.mutable_graph());
  onnx::FunctionProto& function = *model.add_functions();
  bool is_defined = false;
  const std::string cause = objection_to([&] {
                              is_defined = define(schema, node.opset, call, inputs, function);
                            }).value_or("it has none for these types and attributes");
  if (!is_defined) {
    throw Error::refusal(
        fmt::format("opfit runs {} through ONNX's definition, but {}", node.op, cause), "",
        "Export the model with this operator written out in simpler ones.");
  }
  function.set_name(node.op);
  function.set_domain(kOwnDomain);
  add_defaults(schema, function);
  return build_graph(source);
}

}  // namespace opfit
