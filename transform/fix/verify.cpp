#include "transform/fix/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/attempt.h"

namespace opfit::rewrites {
namespace {

constexpr double kRaisedDb = 70;

std::vector<Checkpoint> checkpoints_of(const Trial& before, const Subject& after) {
  const Graph& graph = before.graph;
  std::vector<bool> is_ranked(graph.values().size());
  std::vector<Checkpoint> checkpoints;
  std::set<ValueId> listed(graph.outputs().begin(), graph.outputs().end());
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    if (before.analysis.role(id) != Role::kWork) continue;
    const std::vector<ValueId> reads = node.reads();
    const bool follows = std::ranges::any_of(reads, [&](ValueId read) { return is_ranked[read]; });
    const bool ranks = ops::traits_of(node).is(ops::kRanking);
    for (const ValueId output : node.outputs) {
      if (output != kAbsent) is_ranked[output] = follows || ranks;
    }
    if (follows || !ranks) continue;
    for (const ValueId read : reads) {
      if (before.analysis.varies(read) && after.has_name(graph.value(read).name) &&
          listed.insert(read).second)
        checkpoints.push_back({graph.value(read).name, false});
    }
  }
  const bool has_stand_ins = !checkpoints.empty();
  for (const ValueId output : graph.outputs()) {
    if (!is_ranked[output] || !has_stand_ins) checkpoints.push_back({graph.value(output).name});
  }
  return checkpoints;
}

// With the model's own outputs behind the checkpoints, so that all of it runs.
std::vector<Tensor> values_at(const std::vector<Checkpoint>& checkpoints, const Graph& graph,
                              const Bench& bench) {
  Edit edit;
  for (const Checkpoint& checkpoint : checkpoints) edit.outputs.push_back({checkpoint.tensor});
  for (const ValueId output : graph.outputs()) {
    if (std::ranges::count(checkpoints, graph.value(output).name, &Checkpoint::tensor) == 0)
      edit.outputs.push_back({graph.value(output).name});
  }
  return bench.run(edited(graph, edit));
}

// ONNX's converter changes the meaning of some operators, anywhere in the model. Empty if not here.
std::string fault_of_raising(const Trial& trial, int opset, const Bench& bench) {
  const auto [sqnr_db, refusal] = attempt([&] {
    const TrialPtr raised = trial.with(edited(trial.graph, {.opset = opset}));
    std::vector<Checkpoint> checkpoints = compare_results(trial, *raised, bench);
    if (std::ranges::any_of(checkpoints, &Checkpoint::is_nan_before))
      checkpoints = compare_results(trial, *raised, bench.without_signs());
    return worst_sqnr_db(checkpoints);
  });
  if (refusal) return refusal->what();
  if (*sqnr_db >= kRaisedDb) return {};
  return fmt::format("it needs opset {}, and converting to that changes the model's results",
                     opset);
}

}  // namespace

std::vector<Doubt> doubts_about(const TrialPtr& start, const Recipe& recipe, const Bench& bench) {
  std::vector<Doubt> doubts;
  Outcome outcome{{}, start};
  for (const Step& step : recipe) {
    if (step.rewrite->kind == Rewrite::Kind::kExact)
      std::ranges::move(doubts_about(step, outcome.trial->subject, bench),
                        std::back_inserter(doubts));
    const TrialPtr before = outcome.trial;
    extend(outcome, step);
    const int opset = opset_of(outcome.trial->graph);
    if (opset == opset_of(before->graph)) continue;
    if (const std::string fault = fault_of_raising(*before, opset, bench); !fault.empty()) {
      for (const auto& [site, origin] : step.origins)
        doubts.push_back({step.rewrite, site, origin, 0, fault});
    }
  }
  return doubts;
}

std::vector<Checkpoint> compare_results(const Trial& before, const Trial& after,
                                        const Bench& bench) {
  std::vector<Checkpoint> checkpoints = checkpoints_of(before, after.subject);
  const std::vector<Tensor> expected = values_at(checkpoints, before.graph, bench);
  const std::vector<Tensor> actual = values_at(checkpoints, after.graph, bench);
  for (std::size_t at = 0; at < checkpoints.size(); ++at) {
    checkpoints[at].agreement = agreement(expected[at], actual[at]);
    checkpoints[at].is_nan_before = has_nan(expected[at]);
  }
  return checkpoints;
}

double worst_sqnr_db(const std::vector<Checkpoint>& checkpoints) {
  double worst = kInfinity;
  for (const Checkpoint& checkpoint : checkpoints)
    worst = std::min(worst, checkpoint.is_nan_before ? -kInfinity : checkpoint.agreement.sqnr_db);
  return worst;
}

}  // namespace opfit::rewrites
