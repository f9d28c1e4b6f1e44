#include "model/proto/functions.h"

#include <onnx/inliner/inliner.h>

#include <algorithm>

#include "base/error.h"
#include "model/proto/convertible.h"
#include "model/proto/inlined_size.h"
#include "model/proto/schema_table.h"

namespace opfit {
namespace {

// onnx's inliner drops an attribute that a call leaves to the function's default.
void pass_defaults(Nodes& nodes, const Functions& functions) {
  for (onnx::NodeProto& node : nodes) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) pass_defaults(*attribute.mutable_g()->mutable_node(), functions);
    }
    const onnx::FunctionProto* callee = callee_of(node, functions);
    if (callee == nullptr) continue;
    for (const onnx::AttributeProto& usual : callee->attribute_proto()) {
      if (!has_attribute(node, usual.name())) *node.add_attribute() = usual;
    }
  }
}

// Nor does it carry over the domains that only a function imports.
void adopt_imports(onnx::ModelProto& model) {
  for (const onnx::FunctionProto& function : model.functions()) {
    for (const onnx::OperatorSetIdProto& opset : function.opset_import()) {
      const auto is_same = [&](const onnx::OperatorSetIdProto& other) {
        return is_default_domain(opset.domain()) ? is_default_domain(other.domain())
                                                 : other.domain() == opset.domain();
      };
      if (std::ranges::none_of(model.opset_import(), is_same)) *model.add_opset_import() = opset;
    }
  }
}

bool mean_the_same(const Nodes& nodes, int opset, int other) {
  return std::ranges::all_of(nodes, [&](const onnx::NodeProto& node) {
    const bool has_changed =
        is_default_domain(node.domain()) &&
        find_schema(node.op_type(), opset) != find_schema(node.op_type(), other);
    return !has_changed &&
           std::ranges::all_of(node.attribute(), [&](const onnx::AttributeProto& attribute) {
             return mean_the_same(attribute.g().node(), opset, other);
           });
  });
}

// Gives the model's opset to each function whose operators it does not change, and returns whether
// any other is left. To convert one, the inliner infers the whole model's shapes at every call.
bool align_opsets(onnx::ModelProto& model) {
  const int opset = imported_opset(model).value_or(0);
  bool needs_conversion = false;
  for (onnx::FunctionProto& function : *model.mutable_functions()) {
    const int own = imported_opset(function).value_or(0);
    if (own == opset) continue;
    if (!mean_the_same(function.node(), own, opset)) {
      needs_conversion = true;
      continue;
    }
    for (onnx::OperatorSetIdProto& imported : *function.mutable_opset_import()) {
      if (is_default_domain(imported.domain())) imported.set_version(opset);
    }
  }
  return needs_conversion;
}

}  // namespace

void inline_functions(onnx::ModelProto& model) {
  const Functions functions = functions_of(model);
  require_modest_inlining(model.graph().node(), functions);
  pass_defaults(*model.mutable_graph()->mutable_node(), functions);
  for (onnx::FunctionProto& function : *model.mutable_functions())
    pass_defaults(*function.mutable_node(), functions);
  adopt_imports(model);
  try {
    const bool needs_conversion = align_opsets(model);
    if (needs_conversion) require_convertible(model);
    onnx::inliner::InlineLocalFunctions(model, needs_conversion);
  } catch (const std::exception& error) {
    throw Error("its functions cannot be inlined: " + reason_of(error), "",
                "Export the model without functions.");
  }
}

}  // namespace opfit
