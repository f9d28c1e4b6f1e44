#include "executor/refusal.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/model/type.h"
#include "core/ops/evaluate.h"
#include "executor/control_flow.h"

namespace opfit::executor {
namespace {

constexpr const char* kRunItElsewhere =
    "Export the model without this operator, or cut it with `opfit partition` and run this node's "
    "piece in another ONNX runtime.";

[[noreturn]] void refuse_operator(const Node& node) {
  throw Error::refusal(fmt::format("opfit has no kernel for {}", full_operator(node)),
                       describe(node), kRunItElsewhere);
}

void require_known_type(const Node& node, Type type) {
  while (container_of(type) == Container::kSequence || container_of(type) == Container::kOptional) {
    type = content_of(type);
  }
  const bool is_tensor = type.container.empty();
  if (is_tensor && (type.element == DType::kUnknown || is_computable(type.element))) return;
  throw Error::refusal(fmt::format("opfit has no kernel for {} on {} tensors", node.op,
                                   is_tensor ? name_of(type.element) : "maps or sparse"),
                       describe(node), kRunItElsewhere);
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
  if (!runs_a_body(node) && !ops::implements(node)) refuse_operator(node);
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
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (analysis.role(id) == Role::kWork) require_kernel(analysis, id);
  }
  for (const ValueId output : graph.outputs()) require_computable(analysis, output);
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
