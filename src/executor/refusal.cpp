#include "executor/refusal.h"

#include <fmt/format.h>

#include "base/error.h"
#include "executor/control_flow.h"
#include "ops/evaluate.h"

namespace opfit::executor {
namespace {

[[noreturn]] void refuse_operator(const Node& node) {
  throw Error(fmt::format("opfit has no kernel for {}", full_operator(node)), describe(node),
              "Export the model without this operator, or cut it with `opfit partition` and run "
              "this node's piece in another ONNX runtime.");
}

void require_computable(const Analysis& analysis, ValueId value) {
  const NodeId step = analysis.constants().unimplemented_step(value);
  if (step != kAbsent) refuse_operator(analysis.graph().node(step));
}

void require_kernel(const Analysis& analysis, const Node& node) {
  if (!runs_a_body(analysis, node) && !ops::implements(node)) refuse_operator(node);
  for (const ValueId read : node.reads()) require_computable(analysis, read);
  for (const Graph* body : node.bodies()) {
    const Analysis* inner = analysis.body(*body);
    try {
      if (inner != nullptr) require_kernels(*inner);
    } catch (const Error& error) {
      throw error.within(describe(node));
    }
  }
}

}  // namespace

void require_kernels(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (analysis.role(id) == Role::kWork) require_kernel(analysis, graph.node(id));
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
    throw Error(fmt::format("the node is not valid: {}", fault->detail), describe(graph.node(id)),
                "Check the inputs' shapes. `opfit inspect` lists every invalid node.");
  }
}

}  // namespace opfit::executor
