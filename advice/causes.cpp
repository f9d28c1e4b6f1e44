#include "advice/causes.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/components.h"
#include "core/analysis/macs.h"
#include "inspector/open_sizes.h"

namespace opfit {
namespace {

bool is_violated(const Reason& reason) { return reason.kind == Reason::Kind::kViolated; }

void add_broken(Cause& cause, const Cause::Broken& more) {
  const auto known = std::ranges::find(cause.broken, more.example.rule,
                                       [](const Cause::Broken& b) { return b.example.rule; });
  if (known == cause.broken.end()) return cause.broken.push_back(more);
  known->layers += more.layers;
  for (const std::string& op : more.ops) {
    if (std::ranges::count(known->ops, op) == 0) known->ops.push_back(op);
  }
}

class CauseFinder {
 public:
  CauseFinder(const Layers& layers, const Verdicts& verdicts, const Placement& placement)
      : layers_(layers),
        verdicts_(verdicts),
        placement_(placement),
        cause_of_(layers.size(), kAbsent) {}

  std::vector<Cause> run() && {
    for (LayerId id = 0; id < layers_.size(); ++id) followed_.push_back(find_followed(id));
    add_open_input_sizes();
    add_roots();
    add_followers();
    for (Cause& cause : causes_) describe(cause);
    return std::move(causes_);
  }

 private:
  std::span<const Reason> reasons(LayerId id) const {
    return reasons_for(id, verdicts_, placement_);
  }

  // The layer that this one is off the target because of; kAbsent if it has a reason of its own.
  // A size that is unknown here because it was unknown before is no fault of this layer's.
  LayerId find_followed(LayerId id) const {
    const std::span<const Reason> all = reasons(id);
    if (all.empty()) return kAbsent;
    // Weights from an operator that opfit cannot follow only look like run-time values.
    for (const ValueId read : layers_[id].reads) {
      const LayerId producer = layers_.producer(read);
      if (producer != kAbsent && is_blocked(producer) && !is_blocked(id) &&
          !layers_.analysis().varies(read))
        return producer;
    }
    if (std::ranges::any_of(all, is_violated)) return kAbsent;
    if (all.front().kind == Reason::Kind::kFollows) return all.front().cause;
    for (const ValueId read : layers_[id].reads) {
      const LayerId producer = layers_.producer(read);
      const bool is_off = producer != kAbsent && !verdicts_.refusals[producer].empty() &&
                          verdicts_.refusals[producer].front().kind != Reason::Kind::kFollows;
      if (is_off && !layers_.analysis().type(read).is_static()) return producer;
    }
    return kAbsent;
  }

  const Reason* own_reason(LayerId id) const {
    const std::span<const Reason> all = reasons(id);
    if (all.empty() || followed_[id] != kAbsent) return nullptr;
    const auto violated = std::ranges::find_if(all, is_violated);
    return violated != all.end() ? &*violated : &all.front();
  }

  bool is_blocked(LayerId id) const { return verdicts_.blocked[id] && !reasons(id).empty(); }

  void add_open_input_sizes() {
    Cause cause{.kind = Cause::Kind::kOpenInputSizes, .places = 1};
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (!awaits_input_sizes(layers_, id, reasons(id))) continue;
      cause.layers.push_back(id);
      cause_of_[id] = 0;
    }
    if (!cause.layers.empty()) causes_.push_back(std::move(cause));
  }

  // Light layers that lie together only pay when removed together. One with compute pays alone, so
  // it joins only neighbours that break the same rule.
  void add_roots() {
    const auto is_root = [&](LayerId id) {
      return cause_of_[id] == kAbsent && own_reason(id) != nullptr;
    };
    const auto is_light = [&](LayerId id) {
      return !is_blocked(id) && count_macs(layers_, id) == 0.0;
    };
    const auto joins = [&](LayerId one, LayerId other) {
      return own_reason(one)->rule == own_reason(other)->rule || (is_light(one) && is_light(other));
    };
    std::map<std::set<std::pair<const Rule*, std::string_view>>, std::size_t> by_signature;
    for (const std::vector<LayerId>& place : connected_layers(layers_, is_root, joins)) {
      std::set<std::pair<const Rule*, std::string_view>> signature;
      for (const LayerId id : place) {
        // Operators that a target lacks may share one rule, but are no more alike than any others.
        const Rule* rule = own_reason(id)->rule;
        signature.emplace(rule, own_reason(id)->shortfall.subject == "op" && rule->ops.empty()
                                    ? std::string_view(layers_[id].op)
                                    : "");
      }
      const std::size_t index =
          by_signature.emplace(std::move(signature), causes_.size()).first->second;
      if (index == causes_.size()) causes_.emplace_back();
      ++causes_[index].places;
      for (const LayerId id : place) {
        causes_[index].layers.push_back(id);
        cause_of_[id] = index;
      }
    }
  }

  // A layer only follows one that left the target before it did, so the trail ends.
  void add_followers() {
    std::vector<LayerId> trail;
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (reasons(id).empty()) continue;
      LayerId at = id;
      for (trail.clear(); cause_of_[at] == kAbsent; at = followed_[at]) trail.push_back(at);
      for (const LayerId follower : trail) {
        cause_of_[follower] = cause_of_[at];
        causes_[cause_of_[at]].followers.push_back(follower);
      }
    }
  }

  void describe(Cause& cause) const {
    std::ranges::sort(cause.layers);
    std::ranges::sort(cause.followers);
    for (const auto* group : {&cause.layers, &cause.followers}) {
      for (const LayerId id : *group) {
        const std::optional<double> macs = count_macs(layers_, id);
        cause.macs += macs.value_or(0);
        if (!macs) ++cause.unsized_layers;
      }
    }
    if (cause.kind == Cause::Kind::kOpenInputSizes) return;
    if (is_blocked(cause.layers.front())) cause.kind = Cause::Kind::kBlocked;
    cause.modules = group_by_module(layers_, cause.layers);
    for (const LayerId id : cause.layers) {
      const Reason& first = *own_reason(id);
      add_broken(cause, {first, id, {layers_[id].op}, 1});
      // A pattern says all there is to say about its members.
      if (first.rule->pattern) continue;
      for (const Reason& reason : reasons(id)) {
        if (&reason != &first && is_violated(reason))
          add_broken(cause, {reason, id, {layers_[id].op}, 1});
      }
    }
    // The first gives the hint, so one that few of the layers break should not lead.
    std::ranges::stable_partition(cause.broken, [&](const Cause::Broken& broken) {
      return 2 * broken.layers > cause.layers.size();
    });
  }

  const Layers& layers_;
  const Verdicts& verdicts_;
  const Placement& placement_;
  std::vector<Cause> causes_;
  std::vector<std::size_t> cause_of_;
  std::vector<LayerId> followed_;
};

}  // namespace

std::span<const Reason> reasons_for(LayerId id, const Verdicts& verdicts,
                                    const Placement& placement) {
  const auto demoted = placement.demotions.find(id);
  return demoted != placement.demotions.end() ? demoted->second : verdicts.refusals[id];
}

std::vector<Cause> find_causes(const Layers& layers, const Verdicts& verdicts,
                               const Placement& placement) {
  return CauseFinder(layers, verdicts, placement).run();
}

void join(Cause& cause, const Cause& other, const Layers& layers) {
  std::ranges::copy(other.layers, std::back_inserter(cause.layers));
  std::ranges::copy(other.followers, std::back_inserter(cause.followers));
  std::ranges::sort(cause.layers);
  std::ranges::sort(cause.followers);
  for (const Cause::Broken& broken : other.broken) add_broken(cause, broken);
  cause.places += other.places;
  cause.modules = group_by_module(layers, cause.layers);
  cause.macs += other.macs;
  cause.unsized_layers += other.unsized_layers;
}

}  // namespace opfit
