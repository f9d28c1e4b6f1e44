#include "core/model/onnx/upgrades.h"

#include <onnx/inliner/inliner.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/model/onnx/inlined_size.h"
#include "core/model/onnx/rewriting.h"
#include "core/model/onnx/schema_table.h"

namespace opfit {
namespace {

// onnx's inliner knows no defaults. It drops a reference to an attribute that is not set, and of
// two with one name it takes the last, so a default that comes first holds just where it should.
void pass_defaults(Nodes& nodes, const Functions& functions) {
  for_each_node(nodes, [&](onnx::NodeProto& node) {
    const onnx::FunctionProto* callee = callee_of(node, functions);
    if (callee == nullptr) return;
    auto& attributes = *node.mutable_attribute();
    for (const onnx::AttributeProto& usual : callee->attribute_proto()) {
      if (surely_sets(node, usual.name())) continue;
      *attributes.Add() = usual;
      std::rotate(attributes.pointer_begin(), attributes.pointer_end() - 1,
                  attributes.pointer_end());
    }
  });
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

// The inliner would convert a function by inferring the whole model's shapes, unguarded, at every
// call. So it is told that there is nothing to convert.
void mark_other_opset(onnx::FunctionProto& function, int opset) {
  const int own = imported_opset(function).value_or(opset);
  if (own == opset) return;
  const auto mark = [&](onnx::NodeProto& node) {
    const bool differs = std::min(own, opset) < kOldestOpset ||
                         find_schema(node.op_type(), own) != find_schema(node.op_type(), opset);
    if (is_default_domain(node.domain()) && differs) mark_opset(node, own);
  };
  for_each_node(*function.mutable_node(), mark);
  for (onnx::AttributeProto& usual : *function.mutable_attribute_proto()) {
    if (usual.has_g()) for_each_node(*usual.mutable_g()->mutable_node(), mark);
  }
  set_opset(function, opset);
}

// Nor does it say which call a node comes from. So a node that it leaves alone follows each node.
constexpr const char* kBookmark = "opfit.bookmark";

void add_bookmarks(Nodes& nodes) {
  const int count = nodes.size();
  for (int at = 0; at < count; ++at) nodes.Add()->set_op_type(kBookmark);
  for (int at = count; at-- > 0;) nodes.SwapElements(at, 2 * at);
}

// For each node that stays, how many came before it.
std::vector<std::size_t> remove_bookmarks(Nodes& nodes, int count) {
  std::vector<std::size_t> passed;
  for (int at = 0; at < nodes.size(); ++at) {
    if (nodes.Get(at).op_type() == kBookmark) continue;
    const int kept = static_cast<int>(passed.size());
    passed.push_back(std::min(at - kept, count - 1));  // a file may have such nodes of its own
    nodes.SwapElements(at, kept);
  }
  nodes.erase(nodes.begin() + std::ssize(passed), nodes.end());
  return passed;
}

}  // namespace

std::vector<std::size_t> inline_functions(onnx::ModelProto& model) {
  adopt_imports(model);
  for (onnx::FunctionProto& function : *model.mutable_functions())
    mark_other_opset(function, imported_opset(model).value_or(0));
  const Functions functions = functions_of(model);
  const CalledFunctions called = require_modest_inlining(model.graph().node(), functions);
  pass_defaults(*model.mutable_graph()->mutable_node(), functions);
  for (onnx::FunctionProto& function : *model.mutable_functions()) {
    if (called.contains(&function)) pass_defaults(*function.mutable_node(), functions);
  }
  const int count = model.graph().node_size();
  add_bookmarks(*model.mutable_graph()->mutable_node());
  if (const auto why = objection_to([&] { onnx::inliner::InlineLocalFunctions(model, false); })) {
    throw Error::refusal("its functions cannot be inlined: " + *why, "",
                         "Export the model without functions.");
  }
  return remove_bookmarks(*model.mutable_graph()->mutable_node(), count);
}

}  // namespace opfit
