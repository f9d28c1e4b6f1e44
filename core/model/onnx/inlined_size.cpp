#include "core/model/onnx/inlined_size.h"

#include <fmt/format.h>
#include <onnx/common/proto_util.h>

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/model/limits.h"

namespace opfit {
namespace {

constexpr int kDeepestCall = 64;
constexpr double kMostInlinedBytes = 1 << 30;

// In doubles, which cannot overflow.
struct InlinedSize {
  double nodes = 0;
  double bytes = 0;
  int depth = 0;  // of calls and bodies
  // How many copies it makes of each attribute of the function around it.
  std::map<std::string, double> references;

  void add(const InlinedSize& part, double copies, int levels_down) {
    nodes += copies * part.nodes;
    bytes += copies * part.bytes;
    depth = std::max(depth, part.depth + levels_down);
    for (const auto& [name, count] : part.references) references[name] += copies * count;
  }
};

void require_call_depth(int depth) {
  if (depth <= kDeepestCall) return;
  throw Error(fmt::format("its functions call themselves, or nest over {} deep", kDeepestCall), "",
              "Export the model without functions.");
}

void require_modest(const InlinedSize& size) {
  require_call_depth(size.depth);
  if (size.nodes > kMostNodes) {
    throw Error(fmt::format("its functions expand to over {} nodes", kMostNodes), "",
                "Cut the model, and inspect each part.");
  }
  if (size.bytes > kMostInlinedBytes) {
    throw Error("its functions expand to over 1 GiB", "",
                "Pass weights to a function as inputs, so that its calls share them.");
  }
}

// `level` is how deep the walk itself is, which ends a recursion.
class InliningMeter {
 public:
  explicit InliningMeter(const Functions& functions) : functions_(functions) {}

  InlinedSize of(const Nodes& nodes, int level) {
    require_call_depth(level);
    InlinedSize size;
    for (const onnx::NodeProto& node : nodes) {
      size.nodes += 1;
      for (const auto* names : {&node.input(), &node.output()}) {
        for (const std::string& name : *names) size.bytes += name.size() + sizeof(std::string);
      }
      if (const onnx::FunctionProto* callee = callee_of(node, functions_)) {
        add_call(node, *callee, level, size);
      } else {
        for (const auto& attribute : node.attribute()) size.add(of(attribute, level), 1, 0);
      }
      require_modest(size);
    }
    return size;
  }

  CalledFunctions called() const {
    CalledFunctions functions;
    for (const auto& entry : sizes_) functions.insert(entry.first);
    return functions;
  }

 private:
  InlinedSize of(const onnx::AttributeProto& attribute, int level) {
    InlinedSize size{.bytes = static_cast<double>(attribute.ByteSizeLong())};
    if (!attribute.ref_attr_name().empty()) size.references[attribute.ref_attr_name()] = 1;
    if (attribute.has_g()) size.add(of(attribute.g().node(), level + 1), 1, 1);
    for (const auto& graph : attribute.graphs()) size.add(of(graph.node(), level + 1), 1, 1);
    return size;
  }

  // Each call copies all of the function, its names and documents too.
  const InlinedSize& of(const onnx::FunctionProto& function, int level) {
    if (const auto known = sizes_.find(&function); known != sizes_.end()) return known->second;
    InlinedSize size = of(function.node(), level + 1);
    size.bytes += static_cast<double>(function.ByteSizeLong());
    return sizes_[&function] = std::move(size);
  }

  void add_call(const onnx::NodeProto& call, const onnx::FunctionProto& callee, int level,
                InlinedSize& size) {
    const InlinedSize& body = of(callee, level);
    size.add({body.nodes, body.bytes, body.depth}, 1, 1);
    const auto pass = [&](const onnx::AttributeProto& argument) {
      const auto used = body.references.find(argument.name());
      const InlinedSize passed = of(argument, level);
      size.add(passed, used == body.references.end() ? 1 : std::max(used->second, 1.0),
               passed.depth > 0 ? body.depth + 1 : 0);
    };
    std::ranges::for_each(call.attribute(), pass);
    for (const onnx::AttributeProto& usual : callee.attribute_proto()) {
      if (!surely_sets(call, usual.name())) pass(usual);
    }
  }

  const Functions& functions_;
  std::map<const onnx::FunctionProto*, InlinedSize> sizes_;
};

}  // namespace

Functions functions_of(const onnx::ModelProto& model) {
  Functions functions;
  for (const onnx::FunctionProto& function : model.functions()) {
    functions[onnx::GetFunctionImplId(function)] = &function;
  }
  return functions;
}

const onnx::FunctionProto* callee_of(const onnx::NodeProto& node, const Functions& functions) {
  const auto called = functions.find(onnx::GetCalleeId(node));
  return called == functions.end() ? nullptr : called->second;
}

bool surely_sets(const onnx::NodeProto& node, const std::string& name) {
  return std::ranges::any_of(node.attribute(), [&](const onnx::AttributeProto& attribute) {
    return attribute.name() == name && attribute.ref_attr_name().empty();
  });
}

CalledFunctions require_modest_inlining(const Nodes& nodes, const Functions& functions) {
  InliningMeter meter(functions);
  meter.of(nodes, 0);
  return meter.called();
}

}  // namespace opfit
