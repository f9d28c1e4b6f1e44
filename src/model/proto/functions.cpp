#include "model/proto/functions.h"

#include <fmt/format.h>
#include <onnx/inliner/inliner.h>

#include <map>
#include <tuple>

#include "base/error.h"

namespace opfit {
namespace {

// By domain, name and overload.
using Functions =
    std::map<std::tuple<std::string, std::string, std::string>, const onnx::FunctionProto*>;

constexpr std::size_t kMostInlinedNodes = 2'000'000;
constexpr int kDeepestCall = 64;

// Counts nodes as they would be after inlining, which a few nested functions can multiply.
class InlinedSize {
 public:
  explicit InlinedSize(const Functions& functions) : functions_(functions) {}

  std::size_t of(const Nodes& nodes, int depth) {
    if (depth > kDeepestCall) {
      throw Error(fmt::format("its functions call themselves, or nest over {} deep", kDeepestCall),
                  "", "Export the model without functions.");
    }
    std::size_t count = 0;
    for (const onnx::NodeProto& node : nodes) {
      count += of_call(node, depth);
      for (const auto& attribute : node.attribute()) count += of(attribute.g().node(), depth);
      if (count > kMostInlinedNodes) {
        throw Error(fmt::format("its functions expand to over {} nodes", kMostInlinedNodes), "",
                    "Cut the model, and inspect each part.");
      }
    }
    return count;
  }

 private:
  std::size_t of_call(const onnx::NodeProto& node, int depth) {
    const auto called = functions_.find({node.domain(), node.op_type(), node.overload()});
    if (called == functions_.end()) return 1;
    if (!sizes_.contains(called->second))
      sizes_.emplace(called->second, 1 + of(called->second->node(), depth + 1));
    return sizes_.at(called->second);
  }

  const Functions& functions_;
  std::map<const onnx::FunctionProto*, std::size_t> sizes_;
};

// onnx's inliner drops an attribute that a call leaves to the function's default.
void pass_defaults(Nodes& nodes, const Functions& functions) {
  for (onnx::NodeProto& node : nodes) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) pass_defaults(*attribute.mutable_g()->mutable_node(), functions);
    }
    const auto called = functions.find({node.domain(), node.op_type(), node.overload()});
    if (called == functions.end()) continue;
    for (const onnx::AttributeProto& usual : called->second->attribute_proto()) {
      if (std::ranges::count(node.attribute(), usual.name(), &onnx::AttributeProto::name) == 0)
        *node.add_attribute() = usual;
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

}  // namespace

void inline_functions(onnx::ModelProto& model) {
  Functions functions;
  for (const onnx::FunctionProto& function : model.functions()) {
    functions[{function.domain(), function.name(), function.overload()}] = &function;
  }
  InlinedSize(functions).of(model.graph().node(), 0);
  pass_defaults(*model.mutable_graph()->mutable_node(), functions);
  for (onnx::FunctionProto& function : *model.mutable_functions())
    pass_defaults(*function.mutable_node(), functions);
  adopt_imports(model);
  try {
    onnx::inliner::InlineLocalFunctions(model, /*convert_version=*/true);
  } catch (const std::exception& error) {
    throw Error("its functions cannot be inlined: " + reason_of(error), "",
                "Export the model without functions.");
  }
}

}  // namespace opfit
