#include "advice/fix/remedies.h"

#include <algorithm>

#include "advice/fix/reach.h"
#include "advice/fix/sample.h"
#include "analysis/reach.h"
#include "base/error.h"
#include "base/sort_unique.h"

namespace opfit {
namespace {

using namespace rewrites;
using Rewrites = std::vector<const Rewrite*>;

constexpr std::size_t kMostSampledLayers = 24;
constexpr std::size_t kMostTensorsToCutAt = 16;

bool is_approximate(const Rewrite* rewrite) { return rewrite->kind == Rewrite::Kind::kApproximate; }

bool is_worth_removing(const Cause& cause, const Target& target) {
  if (!cause.gain) return false;
  return cause.kind == Cause::Kind::kBlocked || target.refusal_is_error ||
         (cause.gain->ms ? *cause.gain->ms > 0 : cause.gain->subgraphs > 0 || cause.macs > 0);
}

class RemedyFinder {
 public:
  explicit RemedyFinder(const Assessment& assessment)
      : subject_(assessment), offers_(assessment.layers.size()) {
    for (const Rewrite& rewrite : all_rewrites()) {
      for (const auto& site : sites_of(rewrite, subject_)) {
        const bool is_local = site.covered.size() <= kMostSampledLayers &&
                              rewrite.scope != Rewrite::Scope::kWholeModel;
        for (const LayerId id : site.covered) {
          offers_[id].rewrites.push_back(&rewrite);
          if (is_local && site.covered.size() > offers_[id].site.size())
            offers_[id].site = site.covered;
        }
      }
    }
  }

  // One rewrite if that will do; else the exact ones; else all.
  Rewrites for_cause(const Cause& cause) {
    Rewrites offered;
    for (const LayerId id : cause.layers) {
      if (offers_[id].rewrites.empty()) return {};
      std::ranges::copy(offers_[id].rewrites, std::back_inserter(offered));
    }
    sort_unique(offered);
    Rewrites exact = offered;
    std::erase_if(exact, is_approximate);
    for (const Rewrites& kind : {exact, offered}) {
      for (const Rewrite* rewrite : kind) {
        if (kind.size() > 1 && is_approximate(rewrite) != (kind == exact) &&
            removes({rewrite}, cause))
          return {rewrite};
      }
      if (!kind.empty() && removes(kind, cause)) return kind;
      if (exact == offered) break;
    }
    return {};
  }

 private:
  struct Offer {
    Rewrites rewrites;
    std::vector<LayerId> site;  // the largest
  };

  // They have a site at each of its layers, and an example of each broken rule is rid of it.
  bool removes(const Rewrites& rewrites, const Cause& cause) {
    const auto is_offered = [&](LayerId id) {
      return std::ranges::find_first_of(offers_[id].rewrites, rewrites) !=
             offers_[id].rewrites.end();
    };
    return std::ranges::all_of(cause.layers, is_offered) &&
           std::ranges::all_of(cause.broken, [&](const Cause::Broken& broken) {
             const auto [entry, is_new] = tried_.try_emplace({broken.layer, rewrites});
             if (is_new) entry->second = reach(sample_at(broken.layer), {rewrites}).trial;
             const Trial& trial = *entry->second;
             for (LayerId id = 0; id < trial.layers.size(); ++id) {
               if (std::ranges::count(trial.subject.broken_rules(id), broken.example.rule) > 0)
                 return false;
             }
             return true;
           });
  }

  const TrialPtr& sample_at(LayerId id) {
    TrialPtr& sample = samples_[id];
    if (sample != nullptr) return sample;
    const std::vector<LayerId> site = offers_[id].site.empty() ? std::vector{id} : offers_[id].site;
    return sample = std::make_shared<const Trial>(sample_of(subject_.layers(), site),
                                                  subject_.assessment().target, Strategy::kVendor,
                                                  Extent::kSample);
  }

  Subject subject_;
  std::vector<Offer> offers_;
  std::map<LayerId, TrialPtr> samples_;
  std::map<std::pair<LayerId, Rewrites>, TrialPtr> tried_;
};

// Post-processing that is off the target or has a warning, with all behind it.
std::vector<bool> troubled_tail(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> tail = find_tail(layers);
  std::vector<bool> troubled(layers.size());
  for (const Finding& finding : assessment.findings) {
    if (finding.layer != kAbsent && finding.severity == Severity::kWarning)
      troubled[finding.layer] = tail[finding.layer];
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    const auto is_troubled = [&](ValueId read) {
      return layers.producer(read) != kAbsent && troubled[layers.producer(read)];
    };
    troubled[id] = troubled[id] || (tail[id] && !assessment.placement.plan.is_on_target(id)) ||
                   std::ranges::any_of(layers[id].reads, is_troubled);
  }
  return troubled;
}

// Empty unless the target makes one of those tensors, so that the cut leaves it something.
TailCut find_cut(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> troubled = troubled_tail(assessment);
  TailCut cut{.layers = static_cast<std::size_t>(std::ranges::count(troubled, true))};
  const auto stays = [&](ValueId value) {
    return layers.producer(value) != kAbsent && !troubled[layers.producer(value)];
  };
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (troubled[id])
      std::ranges::copy_if(layers[id].reads, std::back_inserter(cut.tensors), stays);
  }
  const auto is_from_target = [&](ValueId value) {
    return assessment.placement.plan.is_on_target(layers.producer(value));
  };
  if (std::ranges::none_of(cut.tensors, is_from_target)) return {};
  std::ranges::copy_if(layers.graph().outputs(), std::back_inserter(cut.tensors), stays);
  sort_unique(cut.tensors);
  return cut.tensors.size() <= kMostTensorsToCutAt ? cut : TailCut{};
}

}  // namespace

void add_remedies(Assessment& assessment) {
  if (assessment.is_undecided()) return;
  assessment.cut = find_cut(assessment);
  std::optional<RemedyFinder> finder;
  for (Cause& cause : assessment.causes) {
    if (!is_worth_removing(cause, assessment.target)) continue;
    if (!finder) finder.emplace(assessment);
    try {
      const Rewrites found = finder->for_cause(cause);
      for (const Rewrite* rewrite : found) cause.remedy.rewrites.push_back(rewrite->id);
      cause.remedy.is_approximate = std::ranges::any_of(found, is_approximate);
    } catch (const Error&) {
      // Layers that make no model on their own get no advice, and are no reason to give no report.
      cause.remedy = {};
    }
  }
}

}  // namespace opfit
