#include "advice/fix/remedies.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "advice/fix/reach.h"
#include "advice/fix/sample.h"
#include "analysis/reach.h"
#include "base/error.h"
#include "base/sort_unique.h"

namespace opfit {
namespace {

using rewrites::all_rewrites;
using rewrites::Name;
using rewrites::Rewrite;
using rewrites::Subject;
using rewrites::Trial;
using rewrites::TrialPtr;
using Rewrites = std::vector<const Rewrite*>;

constexpr std::size_t kMostSampledLayers = 24;
constexpr int kLongestSite = 8;
constexpr int kDepthBehindACause = 3;
constexpr std::size_t kMostTensorsToCutAt = 16;

bool is_approximate(const Rewrite* rewrite) { return rewrite->kind == Rewrite::Kind::kApproximate; }

bool is_worth_removing(const Cause& cause, const Target& target) {
  if (!cause.gain) return false;
  return cause.kind == Cause::Kind::kBlocked || target.refusal_is_error ||
         (cause.gain->ms ? *cause.gain->ms > 0 : cause.gain->subgraphs > 0 || cause.macs > 0);
}

// Those layers, the ones that feed them, and `depth` rounds of readers: a site's last may lie
// there.
std::vector<bool> surroundings(const Layers& layers, std::vector<LayerId> rim, int depth) {
  std::vector<bool> chosen(layers.size());
  for (const LayerId id : rim) {
    chosen[id] = true;
    for (const ValueId read : layers[id].reads) {
      if (layers.producer(read) != kAbsent) chosen[layers.producer(read)] = true;
    }
  }
  for (std::vector<LayerId> next; depth-- > 0; rim = std::exchange(next, {})) {
    for (const LayerId id : rim) {
      const ValueId result = layers[id].outputs.empty() ? kAbsent : layers[id].outputs[0].value;
      if (result != kAbsent) std::ranges::copy(layers.readers(result), std::back_inserter(next));
    }
    sort_unique(next);
    for (const LayerId id : next) chosen[id] = true;
  }
  return chosen;
}

// Exact before approximate, and few before many.
std::vector<Rewrites> menus_from(const Rewrites& offered) {
  Rewrites exact = offered;
  std::erase_if(exact, is_approximate);
  std::vector<Rewrites> menus;
  for (const Rewrite* rewrite : exact) menus.push_back({rewrite});
  menus.push_back(exact);
  for (const Rewrites& beside : {Rewrites{}, exact}) {
    for (const Rewrite* rewrite : offered | std::views::filter(is_approximate)) {
      menus.push_back(beside);
      menus.back().push_back(rewrite);
      std::ranges::sort(menus.back());
    }
  }
  menus.push_back(offered);
  return menus;
}

class RemedyFinder {
 public:
  explicit RemedyFinder(const Assessment& assessment) : subject_(assessment) {}

  Rewrites for_cause(const Cause& cause) {
    // Most causes have no remedy, which a look at their examples shows.
    std::vector<LayerId> examples;
    examples.reserve(cause.broken.size());
    for (const Cause::Broken& broken : cause.broken) examples.push_back(broken.layer);
    if (offers_for(examples, kLongestSite).empty()) return {};
    for (const Rewrites& menu : menus_from(offers_for(cause.layers, kDepthBehindACause))) {
      if (removes(menu, cause)) return menu;
    }
    return {};
  }

 private:
  struct Offer {
    Rewrites rewrites;
    std::vector<LayerId> site;  // the largest
  };

  // The rewrites that have a site at those layers. Empty if one of them has none.
  Rewrites offers_for(const std::vector<LayerId>& members, int depth) {
    subject_.focus = surroundings(subject_.layers(), members, depth);
    offers_.assign(subject_.layers().size(), {});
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
    Rewrites offered;
    for (const LayerId id : members) {
      if (offers_[id].rewrites.empty()) return {};
      std::ranges::copy(offers_[id].rewrites, std::back_inserter(offered));
    }
    sort_unique(offered);
    return offered;
  }

  // They have a site at each of its layers, and the target takes what becomes of an example of each
  // broken rule.
  bool removes(const Rewrites& menu, const Cause& cause) {
    const auto is_offered = [&](LayerId id) {
      return std::ranges::find_first_of(offers_[id].rewrites, menu) != offers_[id].rewrites.end();
    };
    const auto may_go = [&](const Cause::Broken& broken) {
      return std::ranges::any_of(
          menu, [&](const Rewrite* rewrite) { return rewrite->may_meet(*broken.example.rule); });
    };
    const auto goes = [&](const Cause::Broken& broken) {
      TrialPtr& trial = tried_[{broken.layer, menu}];
      if (trial == nullptr) trial = reach(sample_at(broken.layer), {menu}).trial;
      return is_rid_of(*trial, broken.layer);
    };
    return std::ranges::all_of(cause.layers, is_offered) &&
           std::ranges::all_of(cause.broken, may_go) && std::ranges::all_of(cause.broken, goes);
  }

  std::vector<LayerId> site_at(LayerId id) const {
    return offers_[id].site.empty() ? std::vector{id} : offers_[id].site;
  }

  // All that is still refused must be a layer that was there before, and lies outside the site.
  bool is_rid_of(const Trial& result, LayerId example) {
    const Subject& before = sample_at(example)->subject;
    const auto key = [](const Subject& subject, LayerId id) {
      return std::pair{subject.name(subject.layers().node(id).output(0)), subject.layers()[id].op};
    };
    std::set<std::pair<Name, std::string>> bystanders;
    for (LayerId id = 0; id < before.layers().size(); ++id) bystanders.insert(key(before, id));
    for (const LayerId id : site_at(example)) bystanders.erase(key(subject_, id));
    return std::ranges::all_of(std::views::iota(LayerId{0}, result.layers.size()), [&](LayerId id) {
      return result.subject.broken_rules(id).empty() ||
             bystanders.contains(key(result.subject, id));
    });
  }

  const TrialPtr& sample_at(LayerId id) {
    TrialPtr& sample = samples_[id];
    if (sample != nullptr) return sample;
    return sample = std::make_shared<const Trial>(
               rewrites::sample_of(subject_.layers(), site_at(id)), subject_.assessment().target,
               Strategy::kVendor, rewrites::Extent::kSample);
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
