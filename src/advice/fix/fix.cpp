#include "advice/fix/fix.h"

#include <fmt/format.h>

#include <algorithm>

#include "advice/fix/interface.h"
#include "advice/fix/search.h"
#include "base/error.h"
#include "inspector/blocking.h"

namespace opfit {
namespace {

using rewrites::Bench;
using rewrites::Improvement;
using rewrites::Menu;
using rewrites::Name;
using rewrites::Recipe;
using rewrites::Rewrite;
using rewrites::Trial;
using rewrites::TrialPtr;
using Kind = Rewrite::Kind;
using Why = Fix::Omission::Why;

constexpr int kMostRepairRounds = 64;
constexpr double kSpoiltDb = 30;

// An operator that opfit does not know may still be valid.
void require_validity(const Layers& layers) {
  for (LayerId id = 0; id < layers.size(); ++id) {
    const std::optional<Reason> reason = blocking_reason(layers, id);
    if (!reason || reason->rule->id == "op.unknown") continue;
    throw Error(
        fmt::format("the model is invalid, and no rewrite repairs it ({})", reason->rule->id),
        describe(layers.node(id)), "`opfit inspect` gives the particulars. " + reason->rule->hint);
  }
}

class Fixer {
 public:
  Fixer(const Graph& graph, const Target& target, const FixRequest& request) : request_(request) {
    std::optional<Graph> sized = rewrites::with_sizes(graph, request.sizes);
    fix_.is_sized = sized.has_value();
    fix_.before =
        std::make_shared<const Trial>(std::move(sized).value_or(graph), target, request.strategy);
  }

  Fix run() && {
    const rewrites::Outcome repaired = repair(cut());
    require_validity(repaired.trial->layers);
    start_ = repaired.trial;
    fix_.is_repaired = !repaired.recipe.empty();
    if (fix_.is_repaired) require_it_runs(start_->graph, bench());
    Improvement found = improve(start_, menu());
    // What fails a check is barred, and the rest may then be worth more, or less.
    while (bar_the_inexact(found.outcome.recipe) || bar_what_spoils_the_outputs(found.outcome) ||
           bar_the_worst_approximation(found.outcome))
      found = improve(start_, menu());
    fix_.after = found.outcome.trial;
    if (fix_.is_changed()) finish();
    list_changes(repaired.recipe);
    list_changes(found.outcome.recipe);
    list_the_gainless(found.reached);
    return std::move(fix_);
  }

 private:
  const Bench& bench() {
    if (!bench_) bench_ = {request_.inputs(declared_inputs(fix_.before->graph)), request_.threads};
    return *bench_;
  }

  TrialPtr cut() {
    fix_.is_cut = !request_.outputs.empty();
    return fix_.is_cut
               ? fix_.before->with(rewrites::cut_at(fix_.before->analysis, request_.outputs))
               : fix_.before;
  }

  // A blocked node hides the types behind it, so one repair may bring the next to light.
  rewrites::Outcome repair(TrialPtr trial) const {
    rewrites::Outcome outcome{{}, std::move(trial)};
    for (const Rewrite* rewrite : request_.allowed) {
      for (int round = 0; rewrite->kind == Kind::kRepair && round < kMostRepairRounds; ++round) {
        rewrites::Step step{rewrite};
        for (const auto& site : sites_of(*rewrite, outcome.trial->subject))
          step.variants.emplace(outcome.trial->subject.name(site.result), 0);
        if (step.variants.empty()) break;
        extend(outcome, step);
      }
    }
    return outcome;
  }

  Menu menu() const {
    Menu menu{request_.allowed, [this](const Rewrite& rewrite, const Name& site) {
                return barred_sites_.contains({&rewrite, site});
              }};
    std::erase_if(menu.rewrites, [&](const Rewrite* rewrite) {
      return rewrite->kind == Kind::kRepair || barred_.contains(rewrite);
    });
    return menu;
  }

  bool bar_the_inexact(const Recipe& recipe) {
    if (recipe.empty()) return false;
    const std::vector<rewrites::Doubt> doubts = doubts_about(start_, recipe, bench());
    for (const rewrites::Doubt& doubt : doubts) {
      barred_sites_.emplace(doubt.rewrite, doubt.site);
      const Why why = doubt.failure.empty() ? Why::kDisagrees : Why::kUnchecked;
      auto known = std::ranges::find_if(fix_.omissions, [&](const Fix::Omission& one) {
        return one.rewrite == doubt.rewrite && one.why == why;
      });
      if (known == fix_.omissions.end())
        known =
            fix_.omissions.insert(known, {doubt.rewrite, why, {}, doubt.sqnr_db, doubt.failure});
      known->sites.push_back(doubt.site);
      known->sqnr_db = std::min(known->sqnr_db, doubt.sqnr_db);
    }
    return !doubts.empty();
  }

  // The last guard: exact sites can still add up to another function. Rounding to integers
  // magnifies the smallest difference, so a quantized model is judged by its sites alone.
  bool bar_what_spoils_the_outputs(const rewrites::Outcome& outcome) {
    const auto is_exact = [](const rewrites::Step& step) {
      return step.rewrite->kind == Kind::kExact;
    };
    if (outcome.recipe.empty() || start_->layers.is_quantized() ||
        !std::ranges::all_of(outcome.recipe, is_exact))
      return false;
    try {
      if (sqnr_of(*outcome.trial) >= kSpoiltDb) return false;
      rewrites::Outcome partial{{}, start_};
      for (const rewrites::Step& step : outcome.recipe) {
        extend(partial, step);
        const double sqnr_db = sqnr_of(*partial.trial);
        if (sqnr_db < kSpoiltDb) return bar({step.rewrite, Why::kDisagrees, {}, sqnr_db});
      }
    } catch (const Error&) {
      // The closing comparison reports it.
      return false;
    }
    return false;
  }

  double sqnr_of(const Trial& trial) {
    return worst_sqnr_db(compare_results(*start_, trial, bench()));
  }

  void measure_each_approximation(const rewrites::Outcome& outcome) {
    own_sqnr_db_.clear();
    for (const rewrites::Step& own : outcome.recipe) {
      if (own.rewrite->kind != Kind::kApproximate || own_sqnr_db_.contains(own.rewrite)) continue;
      Recipe alone = outcome.recipe;
      const auto others = std::erase_if(alone, [&](const rewrites::Step& step) {
        return step.rewrite->kind == Kind::kApproximate && step.rewrite != own.rewrite;
      });
      own_sqnr_db_[own.rewrite] =
          sqnr_of(others == 0 ? *outcome.trial : *replay(start_, alone).trial);
    }
  }

  bool bar_the_worst_approximation(const rewrites::Outcome& outcome) {
    const auto first =
        std::ranges::find(outcome.recipe, Kind::kApproximate,
                          [](const rewrites::Step& step) { return step.rewrite->kind; });
    if (first == outcome.recipe.end()) return false;
    bench();
    try {
      measure_each_approximation(outcome);
    } catch (const Error& error) {
      return bar({first->rewrite, Why::kUnchecked, {}, 0, error.what()});
    }
    const auto [worst, sqnr_db] =
        *std::ranges::min_element(own_sqnr_db_, {}, [](const auto& entry) { return entry.second; });
    if (!request_.min_sqnr_db) return false;
    const double together = own_sqnr_db_.size() == 1 ? sqnr_db : sqnr_of(*outcome.trial);
    return together < *request_.min_sqnr_db && bar({worst, Why::kUnderMinimum, {}, together});
  }

  bool bar(Fix::Omission omission) {
    barred_.insert(omission.rewrite);
    fix_.omissions.push_back(std::move(omission));
    return true;
  }

  // Shape arithmetic would keep the nodes that it once measured in the file.
  void finish() {
    const bool is_rewritten = fix_.after != start_;
    const std::size_t nodes = fix_.after->graph.nodes().size();
    fix_.after = fix_.after->with(rewrites::with_constants_folded(fix_.after->layers));
    fix_.folded_nodes = nodes - fix_.after->graph.nodes().size();
    try {
      fix_.checkpoints = compare_results(*start_, *fix_.after, bench());
    } catch (const Error& error) {
      // A part that opfit cannot run is no reason to refuse a cut or a size.
      if (is_rewritten && runs(start_->graph)) throw;
      fix_.failure = error.what();
    }
  }

  bool runs(const Graph& graph) {
    try {
      require_it_runs(graph, bench());
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  void list_changes(const Recipe& recipe) {
    for (const rewrites::Step& step : recipe) {
      auto change = std::ranges::find(fix_.changes, step.rewrite, &Fix::Change::rewrite);
      if (change == fix_.changes.end()) change = fix_.changes.insert(change, {step.rewrite});
      if (step.rewrite->kind == Kind::kApproximate) change->sqnr_db = own_sqnr_db_.at(step.rewrite);
      change->sites += step.variants.size();
      for (const auto& site : step.variants) {
        const LayerId id = fix_.before->subject.layer_making(site.first);
        if (id != kAbsent) change->layers.push_back(id);
      }
      std::ranges::sort(change->layers);
    }
  }

  void list_the_gainless(const std::set<const Rewrite*>& reached) {
    for (const Rewrite* rewrite : reached) {
      if (std::ranges::count(fix_.changes, rewrite, &Fix::Change::rewrite) == 0)
        fix_.omissions.push_back({rewrite, Why::kNoGain});
    }
  }

  const FixRequest& request_;
  Fix fix_;
  TrialPtr start_;  // sized, cut and repaired
  std::optional<Bench> bench_;
  std::set<const Rewrite*> barred_;
  std::set<std::pair<const Rewrite*, Name>> barred_sites_;
  std::map<const Rewrite*, double> own_sqnr_db_;
};

}  // namespace

Fix fix(const Graph& graph, const Target& target, const FixRequest& request) {
  return Fixer(graph, target, request).run();
}

}  // namespace opfit
