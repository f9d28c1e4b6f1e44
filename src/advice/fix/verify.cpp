#include "advice/fix/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "executor/executor.h"

namespace opfit::rewrites {
namespace {

// Sums in another order stay well above these. A quantized result may be a step off here and there.
constexpr double kExactDb = 70;
constexpr double kExactInHalvesDb = 40;
constexpr double kExactInIntegersDb = 30;
// Of the tensors that one run keeps to be compared.
constexpr std::int64_t kMostKeptElements = std::int64_t{1} << 27;

std::vector<Tensor> run(const Graph& graph, const Bench& bench) {
  return Executor(graph, bench.inputs, bench.threads).run(bench.inputs);
}

double floor_for(const Subject& subject, ValueId value) {
  const DType type = subject.type(value).element;
  if (!is_float(type) || subject.converter_of(value) != nullptr) return kExactInIntegersDb;
  return bit_width(type) < 32 ? kExactInHalvesDb : kExactDb;
}

class SiteChecker {
 public:
  SiteChecker(const Trial& trial, const Rewrite& rewrite, const Bench& bench,
              std::vector<Doubt>& doubts)
      : trial_(trial), rewrite_(rewrite), bench_(bench), doubts_(doubts) {}

  void add(const Name& site, Draft draft) {
    for (const ValueId value : draft.defined()) {
      pairs_.emplace_back(site, floor_for(trial_.subject, value));
      elements_ += 2 * trial_.subject.type(value).elements().value_or(0);
    }
    std::move(draft).add_beside(edit_);
    if (elements_ > kMostKeptElements) flush();
  }

  void flush() {
    if (pairs_.empty()) return;
    try {
      const std::vector<Tensor> results = run(edited(trial_.graph, edit_), bench_);
      for (std::size_t at = 0; at < pairs_.size(); ++at) {
        const double sqnr_db = agreement(results[2 * at], results[(2 * at) + 1]).sqnr_db;
        if (sqnr_db < pairs_[at].second) doubts_.push_back({&rewrite_, pairs_[at].first, sqnr_db});
      }
    } catch (const Error& error) {
      for (const auto& pair : pairs_) doubts_.push_back({&rewrite_, pair.first, 0, error.what()});
    }
    edit_ = {};
    pairs_.clear();
    elements_ = 0;
  }

 private:
  const Trial& trial_;
  const Rewrite& rewrite_;
  const Bench& bench_;
  std::vector<Doubt>& doubts_;
  Edit edit_;
  std::vector<std::pair<Name, double>> pairs_;  // a site and its floor, for every two outputs
  std::int64_t elements_ = 0;
};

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
    const bool ranks = is_one_of(node.op, {"NonMaxSuppression", "TopK", "ArgMax", "ArgMin"});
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
  return run(edited(graph, edit), bench);
}

// ONNX's converter changes the meaning of some operators, anywhere in the model. Empty if not here.
std::string fault_of_raising(const Trial& trial, int opset, const Bench& bench) {
  try {
    const TrialPtr raised = trial.with(edited(trial.graph, {.opset = opset}));
    if (worst_sqnr_db(compare_results(trial, *raised, bench)) >= kExactDb) return {};
    return fmt::format("it needs opset {}, and converting to that changes the model's results",
                       opset);
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

std::vector<Doubt> doubts_about(const TrialPtr& start, const Recipe& recipe, const Bench& bench) {
  std::vector<Doubt> doubts;
  Outcome outcome{{}, start};
  for (const Step& step : recipe) {
    if (step.rewrite->kind == Rewrite::Kind::kExact) {
      SiteChecker checker(*outcome.trial, *step.rewrite, bench, doubts);
      for (auto& [site, draft] : drafts_of(step, outcome.trial->subject))
        checker.add(site, std::move(draft));
      checker.flush();
    }
    const TrialPtr before = outcome.trial;
    extend(outcome, step);
    const int opset = opset_of(outcome.trial->graph);
    if (opset == opset_of(before->graph)) continue;
    if (const std::string fault = fault_of_raising(*before, opset, bench); !fault.empty()) {
      for (const auto& site : step.variants) doubts.push_back({step.rewrite, site.first, 0, fault});
    }
  }
  return doubts;
}

std::vector<Checkpoint> compare_results(const Trial& before, const Trial& after,
                                        const Bench& bench) {
  std::vector<Checkpoint> checkpoints = checkpoints_of(before, after.subject);
  const std::vector<Tensor> expected = values_at(checkpoints, before.graph, bench);
  const std::vector<Tensor> actual = values_at(checkpoints, after.graph, bench);
  for (std::size_t at = 0; at < checkpoints.size(); ++at)
    checkpoints[at].agreement = agreement(expected[at], actual[at]);
  return checkpoints;
}

double worst_sqnr_db(const std::vector<Checkpoint>& checkpoints) {
  double worst = kInfinity;
  for (const Checkpoint& checkpoint : checkpoints)
    worst = std::min(worst, checkpoint.agreement.sqnr_db);
  return worst;
}

void require_it_runs(const Graph& graph, const Bench& bench) { run(graph, bench); }

}  // namespace opfit::rewrites
