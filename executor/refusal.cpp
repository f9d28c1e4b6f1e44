#include "executor/refusal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/base/error.h"
#include "core/base/transformed.h"
#include "core/model/tflite/operators.h"
#include "core/model/type.h"
#include "core/ops/evaluate.h"
#include "core/ops/running.h"
#include "executor/control_flow.h"
#include "executor/state.h"

namespace opfit::executor {
namespace {

std::string run_it_elsewhere(const Node& node) {
  return fmt::format(
      "Export the model without this operator, or cut it with `opfit partition` and run this "
      "node's piece in {}.",
      node.is_tflite() ? "a TFLite runtime that has it" : "another ONNX runtime");
}

bool can_run(const Node& node) {
  return ops::implements(node) || runs_a_body(node) || uses_a_resource(node);
}

// The first working node of each operator that cannot run, in bodies too.
void find_lacking(const Analysis& analysis, std::vector<const Node*>& lacking,
                  std::unordered_set<const Graph*>& seen) {
  for (NodeId id = 0; id < analysis.graph().nodes().size(); ++id) {
    const Node& node = analysis.graph().node(id);
    if (analysis.role(id) != Role::kWork) continue;
    if (!can_run(node) && std::ranges::count(lacking, node.op, &Node::op) == 0)
      lacking.push_back(&node);
    for (const Graph* body : node.bodies()) {
      if (analysis.body(*body) != nullptr && seen.insert(body).second)
        find_lacking(*analysis.body(*body), lacking, seen);
    }
  }
}

void require_tflite_operators(const Analysis& analysis) {
  std::vector<const Node*> lacking;
  std::unordered_set<const Graph*> seen;
  find_lacking(analysis, lacking, seen);
  if (lacking.empty()) return;
  const auto names = transformed(lacking, [](const Node* node) {
    return node->domain == tflite::kCustom ? fmt::format("{} (custom)", node->op) : node->op;
  });
  throw Error::refusal(fmt::format("opfit has no kernel for {}", fmt::join(names, ", ")),
                       describe(*lacking[0]),
                       "If a vendor's compiler wrote the file, run the model that it was given. " +
                           run_it_elsewhere(*lacking[0]));
}

[[noreturn]] void refuse_operator(const Node& node) {
  throw Error::refusal(fmt::format("opfit has no kernel for {}", full_operator(node)),
                       describe(node), run_it_elsewhere(node));
}

void require_known_type(const Node& node, Type type) {
  while (container_of(type) == Container::kSequence || container_of(type) == Container::kOptional) {
    type = content_of(type);
  }
  const bool is_tensor = type.container.empty();
  if (type.container == tflite::kResource) return;
  if (is_tensor && (type.element == DType::kUnknown || ops::may_take(node, type.element))) return;
  const std::string_view container = node.is_tflite() ? tflite::kVariant : "maps or sparse";
  throw Error::refusal(fmt::format("opfit has no kernel for {} on {} tensors", node.op,
                                   is_tensor ? name_of(type.element) : container),
                       describe(node), run_it_elsewhere(node));
}

void require_known_types(const Analysis& analysis, const Node& node) {
  for (const std::vector<ValueId>* values : {&node.inputs, &node.outputs}) {
    for (const ValueId value : *values) {
      if (value != kAbsent) require_known_type(node, analysis.type(value));
    }
  }
}

void require_computable(const Analysis& analysis, ValueId value) {
  const NodeId step = analysis.constants().unimplemented_step(value);
  if (step != kAbsent) refuse_operator(analysis.graph().node(step));
}

void require_kernel(const Analysis& analysis, NodeId id) {
  const Node& node = analysis.graph().node(id);
  if (!can_run(node)) refuse_operator(node);
  require_known_types(analysis, node);
  for (const ValueId read : node.reads()) require_computable(analysis, read);
  for (const Graph* body : node.bodies()) {
    if (const Analysis* inner = analysis.body(*body))
      naming(node, [&] { require_kernels(*inner); });
  }
  if (runs_as_function(node) && analysis.fault(id) == nullptr) {
    const Graph body = function_of(analysis, node);
    naming(node, [&] { require_kernels(analyse(body, {}, Purpose::kRunning)); });
  }
}

}  // namespace

void require_kernels(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  if (graph.format() == FileFormat::kTflite) require_tflite_operators(analysis);
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (analysis.role(id) == Role::kWork) require_kernel(analysis, id);
  }
  for (const ValueId output : graph.outputs()) {
    require_computable(analysis, output);
    if (const Value& value = graph.value(output); value.storage != Storage::kOrdinary)
      throw Error::refusal(fmt::format("the output '{}' is a variable tensor", value.name));
  }
}

void require_valid_nodes(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Fault* fault = analysis.role(id) == Role::kWork ? analysis.fault(id) : nullptr;
    if (fault == nullptr) continue;
    if (fault->kind == Fault::Kind::kUnknownOperator && fault->body == nullptr)
      refuse_operator(graph.node(id));
    throw Error::refusal(fmt::format("the node is not valid: {}", fault->detail),
                         describe(graph.node(id)),
                         "Check the inputs' shapes. `opfit inspect` lists every invalid node.");
  }
}

}  // namespace opfit::executor
