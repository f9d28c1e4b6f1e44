#include "advice/gains.h"

#include <algorithm>
#include <set>

#include "advice/assessment.h"
#include "partition/single.h"
#include "partition/time/fastest.h"

namespace opfit {
namespace {

constexpr std::size_t kMostReplannedCauses = 10;
// A cause that saves no subgraph still pays alone if it saves this share of the time.
constexpr double kShareWorthSaving = 0.05;

class Ranker {
 public:
  Ranker(std::vector<Cause> causes, const Assessment& assessment)
      : causes_(std::move(causes)),
        assessment_(assessment),
        costs_(assessment.costs),
        plan_(assessment.placement.plan),
        has_times_(assessment.has_times() && assessment.target.fallback_timing) {}

  std::vector<Cause> run() && {
    rank([&](const Cause& cause) { return guessed_gain(cause); });
    const std::size_t count = std::min(causes_.size(), kMostReplannedCauses);
    for (Cause& cause : std::span(causes_).first(count)) {
      if (cause.kind != Cause::Kind::kOpenInputSizes) cause.gain = gain_without(cause);
    }
    join_those_that_pay_together();
    rank([](const Cause& cause) { return cause.gain; });
    return std::move(causes_);
  }

 private:
  template <class GainOf>
  void rank(GainOf gain_of) {
    using Key = std::tuple<Cause::Kind, bool, double, double, std::size_t>;
    std::vector<std::pair<Key, Cause>> keyed;
    keyed.reserve(causes_.size());
    for (Cause& cause : causes_) {
      const std::optional<Gain> found = gain_of(cause);
      const Gain gain = found.value_or(Gain{});
      const double macs = assessment_.price.macs;
      const double shares = (static_cast<double>(gain.subgraphs) / plan_.pieces().size()) +
                            (macs > 0 ? cause.macs / macs : 0);
      const Key key{cause.kind, found.has_value(), gain.ms.value_or(0), shares,
                    cause.layers.size() + cause.followers.size()};
      keyed.emplace_back(key, std::move(cause));
    }
    std::ranges::stable_sort(keyed, std::greater{}, &std::pair<Key, Cause>::first);
    for (std::size_t at = 0; at < keyed.size(); ++at) causes_[at] = std::move(keyed[at].second);
  }

  // Without planning: only to choose the causes that are worth it.
  Gain guessed_gain(const Cause& cause) const {
    Gain gain{.subgraphs = 2 * cause.places};
    if (!has_times_) return gain;
    const Estimate& now = assessment_.estimate;
    const double per_piece = costs_.launch_ms + (now.transfer_ms / plan_.pieces().size());
    gain.ms = static_cast<double>(cause.places) * per_piece;
    for (const auto* group : {&cause.layers, &cause.followers}) {
      for (const LayerId id : *group)
        *gain.ms += costs_.on_fallback[id].ms() - costs_.on_target[id].ms();
    }
    return gain;
  }

  Plan plan_without(const Cause& cause) const {
    const Layers& layers = assessment_.layers;
    const Verdicts& verdicts = assessment_.verdicts;
    std::vector<bool> granted(layers.size());
    for (const LayerId id : cause.layers) granted[id] = true;
    // Followers by neighbour rules come back by themselves, if nothing else holds them.
    for (const LayerId id : cause.followers) granted[id] = !verdicts.refusals[id].empty();
    Placement vendor = place(layers, assessment_.target, verdicts, {.granted = granted});
    if (assessment_.strategy == Strategy::kSingle)
      return place_single(layers, assessment_.target, verdicts, vendor, granted).plan;
    if (!assessment_.search || !has_times_) return std::move(vendor.plan);
    return place_fastest(layers, assessment_.target, verdicts, costs_, vendor, granted).plan;
  }

  Gain gain_without(const Cause& cause) const {
    const Plan plan = plan_without(cause);
    const std::size_t now = plan_.pieces().size();
    Gain gain{.subgraphs = now - std::min(now, plan.pieces().size())};
    if (!has_times_ || cause.kind == Cause::Kind::kBlocked) return gain;
    gain.ms = saving(assessment_.estimate.total_ms(), estimate(costs_, plan).total_ms());
    // The search may miss it, but leaving the layers where they are is always a choice.
    if (assessment_.search && *gain.ms < 0) return {.ms = 0};
    for (LayerId id = 0; id < costs_.on_target.size(); ++id) {
      if (plan.is_on_target(id) != plan_.is_on_target(id) && !costs_.is_comparable(id))
        ++gain.untimed_layers;
    }
    return gain;
  }

  bool pays_alone(const Cause& cause) const {
    if (cause.kind != Cause::Kind::kRefusal || !cause.gain || cause.gain->subgraphs > 0)
      return true;
    if (!has_times_) return cause.macs > 0 || cause.unsized_layers > 0;
    return *cause.gain->ms > kShareWorthSaving * assessment_.estimate.total_ms();
  }

  // The causes from `first` on that do not pay alone, and keep the same fallback pieces in being.
  std::vector<std::size_t> partners_from(std::size_t first) const {
    std::vector<std::size_t> partners;
    if (pays_alone(causes_[first])) return partners;
    std::set<std::size_t> pieces;
    const auto is_there = [&](LayerId id) { return pieces.contains(plan_.piece_of(id)); };
    for (std::size_t at = first; at < std::min(causes_.size(), kMostReplannedCauses); ++at) {
      const Cause& cause = causes_[at];
      if (pays_alone(cause) || (at != first && std::ranges::none_of(cause.layers, is_there)))
        continue;
      partners.push_back(at);
      for (const LayerId id : cause.layers) pieces.insert(plan_.piece_of(id));
    }
    return partners;
  }

  void join_those_that_pay_together() {
    for (std::size_t first = 0; first < std::min(causes_.size(), kMostReplannedCauses); ++first) {
      const std::vector<std::size_t> partners = partners_from(first);
      if (partners.size() < 2) continue;
      Cause joint = causes_[first];
      for (const std::size_t at : std::span(partners).subspan(1))
        join(joint, causes_[at], assessment_.layers);
      joint.gain = gain_without(joint);
      if (joint.gain->subgraphs == 0) continue;
      causes_[first] = std::move(joint);
      for (std::size_t at = partners.size(); at-- > 1;)
        causes_.erase(causes_.begin() + static_cast<std::ptrdiff_t>(partners[at]));
    }
  }

  std::vector<Cause> causes_;
  const Assessment& assessment_;
  const Costs& costs_;
  const Plan& plan_;
  bool has_times_;
};

}  // namespace

std::vector<Cause> rank_by_gain(std::vector<Cause> causes, const Assessment& assessment) {
  return Ranker(std::move(causes), assessment).run();
}

}  // namespace opfit
