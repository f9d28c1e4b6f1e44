#include "partition/placement.h"

#include <deque>

#include "inspector/builtin_rules.h"
#include "partition/segments.h"

namespace opfit {
namespace {

class Settler {
 public:
  Settler(const Layers& layers, const Target& target, const Verdicts& verdicts,
          const Exceptions& exceptions)
      : layers_(layers),
        target_(target),
        verdicts_(verdicts),
        granted_(exceptions.granted),
        on_target_(layers.size()),
        is_queued_(layers.size()),
        scope_(verdicts.scope(layers)) {
    scope_.on_target = &on_target_;
    for (LayerId id = 0; id < layers.size(); ++id) {
      const bool is_wanted = exceptions.wanted.empty() || exceptions.wanted[id];
      on_target_[id] = is_wanted && (verdicts.refusals[id].empty() || is_granted(id));
      if (!on_target_[id] || is_granted(id)) continue;
      for (const std::size_t index : target.support(layers[id].op).rules) {
        if (target.rules[index].stage == query::Stage::kPlacement) {
          neighbour_rules_[id].push_back(&target.rules[index]);
        }
      }
    }
  }

  Placement run() && {
    while (true) {
      settle_neighbours();
      Plan plan(layers_, on_target_, verdicts_.fusions);
      findings_.clear();
      if (settle_segments(plan)) continue;
      add_neighbour_findings();
      return {std::move(plan), std::move(demotions_), std::move(findings_)};
    }
  }

 private:
  bool is_granted(LayerId id) const { return !granted_.empty() && granted_[id]; }

  void enqueue(LayerId id) {
    if (id == kAbsent || !on_target_[id] || is_queued_[id] || !neighbour_rules_.contains(id))
      return;
    is_queued_[id] = true;
    queue_.push_back(id);
  }

  void take_off_target(LayerId id, std::vector<Reason> reasons) {
    on_target_[id] = false;
    demotions_[id] = std::move(reasons);
    for (const ValueId read : layers_[id].reads) enqueue(layers_.producer(read));
    for (const Operand& output : layers_[id].outputs) {
      if (output.value == kAbsent) continue;
      for (const LayerId reader : layers_.readers(output.value)) enqueue(reader);
    }
  }

  void demote(LayerId id, std::vector<Reason> reasons) {
    take_off_target(id, std::move(reasons));
    for (const LayerId member : verdicts_.fusions.members_with(id)) {
      if (!on_target_[member]) continue;
      take_off_target(
          member,
          {{.rule = &builtin_rule("fusion.partner"), .kind = Reason::Kind::kFollows, .cause = id}});
    }
  }

  std::vector<Reason> broken_neighbour_rules(LayerId id, bool those_that_refuse) {
    std::vector<Reason> reasons;
    scope_.self = id;
    for (const Rule* rule : neighbour_rules_.at(id)) {
      if ((rule->effect == Effect::kRefuse) != those_that_refuse) continue;
      if (std::optional<Reason> reason = check(*rule, scope_))
        reasons.push_back(std::move(*reason));
    }
    return reasons;
  }

  // A demotion wakes the layers next to it. A rule may look further, hence the outer rounds.
  void settle_neighbours() {
    for (std::size_t before = kAbsent; before != demotions_.size();) {
      before = demotions_.size();
      for (LayerId id = 0; id < layers_.size(); ++id) enqueue(id);
      for (; !queue_.empty(); queue_.pop_front()) {
        const LayerId id = queue_.front();
        is_queued_[id] = false;
        if (!on_target_[id]) continue;
        std::vector<Reason> reasons = broken_neighbour_rules(id, true);
        if (!reasons.empty()) demote(id, std::move(reasons));
      }
    }
  }

  void add_neighbour_findings() {
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (!on_target_[id] || !neighbour_rules_.contains(id)) continue;
      for (Reason& reason : broken_neighbour_rules(id, false)) {
        if (auto finding = as_finding(id, std::move(reason)))
          findings_.push_back(std::move(*finding));
      }
    }
  }

  // Returns whether a segment left the target. Rules go in the spec's order, and each sees the plan
  // that those before it left.
  bool settle_segments(const Plan& plan) {
    if (target_.partition_rules.empty()) return false;
    const Segments segments(layers_, plan, target_footprint(layers_, target_, verdicts_, plan));
    const std::size_t before = demotions_.size();
    for (const Rule& rule : target_.partition_rules) {
      for (std::size_t index = 0; index < segments.size(); ++index) {
        std::optional<Reason> reason = segments.check(rule, index, scope_);
        if (!reason) continue;
        if (rule.effect != Effect::kRefuse) {
          const auto finding = segments.finding_of(std::move(*reason), index);
          if (finding) findings_.push_back(*finding);
          break;
        }
        for (const LayerId id : segments[index]) {
          if (on_target_[id] && !is_granted(id)) demote(id, {*reason});
        }
      }
      if (demotions_.size() != before) return true;
    }
    return false;
  }

  const Layers& layers_;
  const Target& target_;
  const Verdicts& verdicts_;
  const std::vector<bool>& granted_;
  std::vector<bool> on_target_;
  std::vector<bool> is_queued_;
  std::deque<LayerId> queue_;
  query::Scope scope_;
  std::unordered_map<LayerId, std::vector<const Rule*>> neighbour_rules_;
  std::unordered_map<LayerId, std::vector<Reason>> demotions_;
  std::vector<Finding> findings_;
};

}  // namespace

Placement place(const Layers& layers, const Target& target, const Verdicts& verdicts,
                const Exceptions& exceptions) {
  return Settler(layers, target, verdicts, exceptions).run();
}

}  // namespace opfit
