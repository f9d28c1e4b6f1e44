#include "transform/fix/search.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "transform/fix/side_effects.h"

namespace opfit::rewrites {
namespace {

constexpr int kMostPasses = 8;
// Sites are weighed one by one only while that judges no more layers than this, in all.
constexpr std::size_t kMostLayersJudged = 40'000;

using Choice = std::function<bool(const Rewrite&, const Name& site)>;

// The sites whose result is made by such a layer.
Choice made_by(const Trial& trial, const std::function<bool(LayerId)>& is_chosen) {
  std::set<Name> names;
  for (LayerId id = 0; id < trial.layers.size(); ++id) {
    if (is_chosen(id)) names.insert(trial.subject.name(trial.layers.node(id).output(0)));
  }
  return
      [names = std::move(names)](const Rewrite&, const Name& site) { return names.contains(site); };
}

// Takes out what the model is as good without.
class Pruner {
 public:
  Pruner(TrialPtr start, Outcome all) : start_(std::move(start)), best_(std::move(all)) {}

  Outcome run() && {
    const TrialPtr reached = best_.trial;
    // What ends up on the fallback stays only if it lets something else onto the target.
    drop(made_by(*reached,
                 [&](LayerId id) { return !reached->assessment.placement.plan.is_on_target(id); }),
         fits_better);
    drop(made_by(*reached, [&](LayerId id) { return reached->subject.is_in_tail(id); }));
    const Recipe all = best_.recipe;
    for (const Step& step : std::views::reverse(all))
      drop([&](const Rewrite& rewrite, const Name&) { return &rewrite == step.rewrite; });
    drop_each_site();
    return std::move(best_);
  }

 private:
  void drop(const Choice& is_dropped,
            bool (*is_worth_keeping)(const Trial&, const Trial&) = is_better) {
    Recipe rest = best_.recipe;
    std::size_t dropped = 0;
    for (Step& step : rest)
      dropped += std::erase_if(
          step.variants, [&](const auto& site) { return is_dropped(*step.rewrite, site.first); });
    if (dropped == 0) return;
    Outcome without = replay(start_, rest);
    if (!is_worth_keeping(*best_.trial, *without.trial)) best_ = std::move(without);
  }

  void drop_each_site() {
    const Recipe all = best_.recipe;
    std::size_t sites = 0;
    for (const Step& step : all) sites += step.variants.size();
    if (sites * all.size() * best_.trial->layers.size() > kMostLayersJudged) return;
    for (const Step& step : std::views::reverse(all)) {
      if (step.variants.size() == 1) continue;
      for (const auto& own : step.variants)
        drop([&](const Rewrite& rewrite, const Name& site) {
          return &rewrite == step.rewrite && site == own.first;
        });
    }
  }

  TrialPtr start_;
  Outcome best_;
};

using Reached = decltype(Improvement::reached);

// All that can be reached, pruned; or else each rewrite alone, where together they gain nothing.
Outcome one_pass(const TrialPtr& start, const Menu& menu, Reached& reached) {
  const auto pruned = [&](Outcome all) {
    const auto is_alone = [&](const Step& step) { return step.rewrite == all.recipe[0].rewrite; };
    for (const Step& step : all.recipe) reached.emplace(step.rewrite, nullptr);
    if (all.recipe.empty()) return all;
    if (std::ranges::all_of(all.recipe, is_alone))
      reached[all.recipe[0].rewrite] = new_error(start->assessment, all.trial->assessment);
    return Pruner(start, std::move(all)).run();
  };
  Outcome all = reach(start, menu);
  std::vector<const Rewrite*> used;
  for (const Step& step : all.recipe) {
    if (std::ranges::count(used, step.rewrite) == 0) used.push_back(step.rewrite);
  }
  Outcome best = pruned(std::move(all));
  for (std::size_t at = 0; !is_better(*best.trial, *start); ++at) {
    if (at == used.size() || used.size() == 1) return {{}, start};
    best = pruned(reach(start, {{used[at]}, menu.is_barred, menu.most_growth}));
  }
  return best;
}

// Weights grow a little for speed. They stay as they are where that overflows the chip, and grow
// more only where nothing else makes the model fit better.
Outcome thrifty_pass(const TrialPtr& start, Menu menu, Reached& reached) {
  Outcome best = one_pass(start, menu, reached);
  for (const double growth : {1.0, kAnyGrowth}) {
    const bool is_held_back = may_grow_weights(*best.trial, menu) ||
                              (new_error(start->assessment, best.trial->assessment) != nullptr &&
                               may_grow_weights(*start, menu));
    if (!is_held_back) break;
    menu.most_growth = growth;
    Outcome other = one_pass(start, menu, reached);
    if (!other.recipe.empty() && (best.recipe.empty() || fits_better(*other.trial, *best.trial)))
      best = std::move(other);
  }
  return best;
}

}  // namespace

Improvement improve(const TrialPtr& start, const Menu& menu) {
  Improvement result{{{}, start}};
  for (int pass = 0; pass < kMostPasses; ++pass) {
    Outcome more = thrifty_pass(result.outcome.trial, menu, result.reached);
    if (more.recipe.empty()) break;
    std::ranges::move(more.recipe, std::back_inserter(result.outcome.recipe));
    result.outcome.trial = std::move(more.trial);
  }
  return result;
}

}  // namespace opfit::rewrites
