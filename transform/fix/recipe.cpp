#include "transform/fix/recipe.h"

namespace opfit::rewrites {

void Outcome::add(Step step, TrialPtr next) {
  for (const auto& site : step.variants)
    step.origins.emplace(site.first, trial->subject.origin_of(site.first));
  recipe.push_back(std::move(step));
  trial = std::move(next);
}

std::vector<std::pair<Name, Draft>> drafts_of(const Step& step, const Subject& subject) {
  std::vector<std::pair<Name, Draft>> drafts;
  for (const Site& site : sites_of(*step.rewrite, subject)) {
    const auto chosen = step.variants.find(subject.name(site.result));
    if (chosen == step.variants.end()) continue;
    if (std::optional<Draft> draft = draft_of(*step.rewrite, site, chosen->second, subject))
      drafts.emplace_back(chosen->first, std::move(*draft));
  }
  return drafts;
}

void extend(Outcome& outcome, const Step& step) {
  if (step.variants.empty()) return;
  Step applied{step.rewrite};
  Edit edit;
  for (auto& [site, draft] : drafts_of(step, outcome.trial->subject)) {
    std::move(draft).replace_in(edit);
    applied.variants.emplace(site, step.variants.at(site));
  }
  if (applied.variants.empty()) return;
  if (TrialPtr next = outcome.trial->after(edit)) outcome.add(std::move(applied), std::move(next));
}

Outcome replay(TrialPtr start, const Recipe& recipe) {
  Outcome outcome{{}, std::move(start)};
  for (const Step& step : recipe) extend(outcome, step);
  return outcome;
}

}  // namespace opfit::rewrites
