#include "core/analysis/macs.h"

#include <algorithm>

#include "core/analysis/known_inputs.h"
#include "core/base/text.h"
#include "core/base/transformed.h"
#include "core/ops/signature.h"

namespace opfit {
namespace {

using ops::Count;

Count total_macs(const Analysis* analysis) {
  if (analysis == nullptr) return std::nullopt;
  const Layers layers(*analysis);
  double total = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Count own = count_macs(layers, id);
    if (!own) return std::nullopt;
    total += *own;
  }
  return total;
}

Count control_flow_macs(const Analysis& analysis, const Node& node) {
  double most = 0;
  for (const Analysis* body : bodies_that_may_run(analysis, node)) {
    const Count own = total_macs(body);
    if (!own) return std::nullopt;
    most = std::max(most, *own);
  }
  const bool runs_one_once =
      node.is("If") || (node.is_tflite() && is_one_of(node.op, {"IF", "STABLEHLO_COMPOSITE"}));
  return runs_one_once || most == 0 ? Count(most) : std::nullopt;
}

}  // namespace

std::vector<const Analysis*> bodies_that_may_run(const Analysis& analysis, const Node& node) {
  std::vector<const Graph*> bodies = node.bodies();
  const auto condition = node.is("If") ? analysis.constants().find(node.input(0), 1) : std::nullopt;
  if (condition && condition->size() == 1 && condition->type() == DType::kBool) {
    bodies = {node.body(condition->values<bool>()[0] ? "then_branch" : "else_branch")};
  }
  std::vector<const Analysis*> analyses;
  analyses.reserve(bodies.size());
  for (const Graph* body : bodies)
    analyses.push_back(body != nullptr ? analysis.body(*body) : nullptr);
  return analyses;
}

std::optional<double> count_macs(const Layers& layers, LayerId id) {
  const Node& node = layers.node(id);
  if (!node.bodies().empty()) return control_flow_macs(layers.analysis(), node);
  const Layer& layer = layers[id];
  const Analysis& analysis = layers.analysis();
  // A TFLite operator counts by its own rule, since its weights lie otherwise than its twin's.
  const ops::Traits& traits = node.is_tflite() ? analysis.traits(layer.node) : *layer.traits;
  if (traits.is(ops::kUnknown)) return std::nullopt;
  if (traits.macs == nullptr) return 0;
  if (node.is_tflite() && analysis.fault(layer.node) != nullptr) return std::nullopt;
  const std::vector<ValueId> inputs =
      node.is_tflite() ? node.inputs : transformed(layer.inputs, &Operand::value);
  const bool has_result = !layer.outputs.empty() && layer.outputs[0].value != kAbsent;
  return traits.macs({traits, node, KnownInputs(analysis, inputs)},
                     has_result ? analysis.type(layer.outputs[0].value) : Type{});
}

}  // namespace opfit
