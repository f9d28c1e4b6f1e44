#include "gate/checks.h"

#include <algorithm>
#include <ranges>

#include "advice/memory.h"
#include "core/analysis/macs.h"
#include "core/ops/quantized_form.h"
#include "gate/patterns.h"
#include "gate/recognition.h"

namespace opfit {
namespace {

using Kind = Check::Kind;

constexpr const char* kNoErrors = "gate.no-errors";
constexpr const char* kUsesTarget = "gate.uses-target";
constexpr const char* kOnTarget = "limit.on-target";
constexpr const char* kUnquantized = "baseline.quantized";
constexpr const char* kRenamed = "baseline.renamed";
constexpr const char* kNotRecorded = "baseline.missing";
constexpr const char* kStale = "baseline.stale";

// Ordinary work on a model moves these figures a little.
constexpr double kCoverageSlack = 0.01;
constexpr double kGrowthSlack = 1.1;

bool has_regressed(Metric metric, std::optional<double> seen, double was) {
  if (!seen) return true;
  if (metric == Metric::kSubgraphs) return *seen > std::max(was, 1.0);
  return metric == Metric::kMacCoverage ? *seen < was - kCoverageSlack : *seen > was * kGrowthSlack;
}

std::optional<double> share_without_unknown_operators(const Assessment& assessment) {
  if (assessment.is_undecided()) return std::nullopt;
  Price price = assessment.price;
  for (LayerId id = 0; id < assessment.layers.size(); ++id) {
    if (!is_unknown_operator(assessment.layers, id) || count_macs(assessment.layers, id)) continue;
    --(assessment.placement.plan.is_on_target(id) ? price.unsized_target_layers
                                                  : price.unsized_fallback_layers);
  }
  return price.mac_coverage();
}

std::vector<const Cause*> causes_by_layer(const Assessment& assessment) {
  std::vector<const Cause*> causes(assessment.layers.size());
  for (const Cause& cause : assessment.causes) {
    for (const LayerId id : cause.layers) causes[id] = &cause;
    for (const LayerId id : cause.followers) causes[id] = &cause;
  }
  return causes;
}

class Gatekeeper {
 public:
  Gatekeeper(const Assessment& assessment, const Settings& settings, const Record* before)
      : assessment_(assessment),
        layers_(assessment.layers),
        settings_(settings),
        before_(before),
        troubles_(troubles_of(assessment)),
        marks_(troubles_.size()),
        cause_of_(causes_by_layer(assessment)),
        is_known_off_(layers_.size()) {}

  Judgement run(bool is_renamed) && {
    if (is_renamed) pass({Kind::kRenamed, kRenamed});
    if (before_ != nullptr) compare_with_baseline();
    check_target_is_used();
    for (const MetricNames& names : kMetrics) check_limit(names);
    check_demands();
    check_troubles();
    std::ranges::stable_sort(result_.checks, {}, &Check::status);
    return std::move(result_);
  }

 private:
  const Override* override_of(std::string_view id, LayerId layer) const {
    const auto covers = [&](const std::string& pattern) {
      return layer != kAbsent && matches_node(pattern, layers_.node(layer));
    };
    for (const Override& one : std::views::reverse(settings_.overrides)) {
      if (one.id == id && (one.nodes.empty() || std::ranges::any_of(one.nodes, covers)))
        return &one;
    }
    return nullptr;
  }

  void pass(Check check) { result_.checks.push_back(std::move(check)); }

  void object(Check check, Level level, bool is_known = false) {
    if (const Override* found = override_of(check.id, check.layer)) {
      level = found->level;
      check.excuse = found->reason;
    }
    if (before_ != nullptr) check.is_new = !is_known;
    check.is_cut_off =
        check.reason != nullptr && std::ranges::binary_search(assessment_.cut.layers, check.layer);
    check.status = is_known || level == Level::kWaived ? Status::kWaived
                   : level == Level::kError            ? Status::kFailed
                                                       : Status::kWarned;
    result_.checks.push_back(std::move(check));
  }

  std::optional<double> recorded(Metric metric) const {
    if (before_ == nullptr || !before_->figures.contains(metric)) return std::nullopt;
    return before_->figures.at(metric);
  }

  void compare_with_baseline() {
    Recognition recognition = recognise(troubles_, before_->marks);
    marks_ = std::move(recognition.marks);
    result_.gone = std::move(recognition.gone);
    sort_refusals_by_novelty();
    if (before_->figures.empty()) object({Kind::kNotRecorded, kNotRecorded}, Level::kWarning);
    check_still_quantized();
    for (const MetricNames& names : kMetrics) check_change(names);
    if (!result_.gone.empty()) object({Kind::kStale, kStale}, Level::kWarning);
  }

  // A target of integers judges a float model as if it were quantized, so nothing else tells.
  void check_still_quantized() {
    if (!before_->profile || !before_->profile->is_quantized || layers_.is_quantized()) return;
    const bool runs_floats = assessment_.target.integer_type == DType::kUnknown;
    object({Kind::kUnquantized, kUnquantized}, runs_floats ? Level::kWarning : Level::kError);
  }

  // Quantizing a model that the baseline has in float puts conversions beside its layers.
  bool comes_with_quantizing(LayerId id) const {
    return before_ != nullptr && before_->profile && !before_->profile->is_quantized &&
           layers_.is_quantized() && ops::is_conversion(layers_.node(id));
  }

  std::size_t subgraphs_from_quantizing() const {
    return std::ranges::count_if(assessment_.placement.plan.pieces(), [&](const Piece& piece) {
      return piece.on_target && std::ranges::all_of(piece.layers, [&](LayerId id) {
               return comes_with_quantizing(id);
             });
    });
  }

  bool is_recorded(std::size_t index) const {
    const Trouble& trouble = troubles_[index];
    return marks_[index] != nullptr || (!trouble.severity && comes_with_quantizing(trouble.layer));
  }

  void sort_refusals_by_novelty() {
    std::vector<LayerId> followers;
    for (std::size_t index = 0; index < troubles_.size(); ++index) {
      const Trouble& trouble = troubles_[index];
      if (!trouble.mark.is_refusal()) continue;
      const bool follows = trouble.reason->kind == Reason::Kind::kFollows;
      is_known_off_[trouble.layer] = is_recorded(index);
      if (!is_recorded(index)) (follows ? followers : result_.newly_off).push_back(trouble.layer);
    }
    result_.new_followers = followers.size();
    std::ranges::copy(followers, std::back_inserter(result_.newly_off));
  }

  // An unknown operator leaves the share open, which is no change in a model that had one before.
  bool keeps_its_counted_share(const Check& check) const {
    if (check.metric != Metric::kMacCoverage || !result_.newly_off.empty()) return false;
    const std::optional<double> share = share_without_unknown_operators(assessment_);
    return !has_regressed(check.metric, share, *check.was);
  }

  void check_change(const MetricNames& names) {
    Check check{.kind = Kind::kChange,
                .id = std::string(names.baseline_check),
                .metric = names.metric,
                .seen = measure(assessment_, names.metric),
                .was = recorded(names.metric)};
    if (!check.was || (!check.seen && keeps_its_counted_share(check))) return;
    const std::size_t allowance =
        names.metric == Metric::kSubgraphs ? subgraphs_from_quantizing() : 0;
    if (!has_regressed(names.metric, check.seen, *check.was + static_cast<double>(allowance)))
      return pass(std::move(check));
    // A larger model takes longer and passes larger tensors, and need not fit any worse.
    const bool is_about_fit =
        names.metric == Metric::kSubgraphs || names.metric == Metric::kMacCoverage;
    if (!result_.newly_off.empty()) check.layer = result_.newly_off.front();
    object(std::move(check), is_about_fit ? Level::kError : Level::kWarning);
  }

  void check_target_is_used() {
    Check check{Kind::kUsesTarget, kUsesTarget};
    // With no verdict, a split or a blocked layer could hide behind the open sizes.
    if (assessment_.price.target_subgraphs > 0 && !assessment_.is_undecided())
      return pass(std::move(check));
    check.was = recorded(Metric::kSubgraphs);
    const bool is_known = check.was == 0.0 && !assessment_.is_undecided();
    object(std::move(check), Level::kError, is_known);
  }

  LayerId layer_to_blame(Metric metric, bool is_known) const {
    const Footprint& footprint = assessment_.footprint;
    if (metric == Metric::kFlash) return footprint.heaviest_layer;
    return is_known ? footprint.peak_layer : footprint.unsized_layer;
  }

  void check_limit(const MetricNames& names) {
    const auto found = settings_.limits.find(names.metric);
    if (found == settings_.limits.end() || !found->second) return;
    Check check{.kind = Kind::kLimit,
                .id = std::string(names.limit_check),
                .metric = names.metric,
                .seen = measure(assessment_, names.metric),
                .limit = found->second,
                .was = recorded(names.metric),
                .is_typed = settings_.typed_limits.contains(names.metric)};
    if (check.seen && !is_worse(names.metric, *check.seen, *check.limit)) {
      const bool is_a_bound =
          names.metric == Metric::kEstimatedMs && !assessment_.estimate.left_out.empty();
      return is_a_bound ? object(std::move(check), Level::kWarning) : pass(std::move(check));
    }
    if (is_memory(names.metric)) check.layer = layer_to_blame(names.metric, check.seen.has_value());
    if (check.is_typed) {
      check.status = Status::kFailed;
      return result_.checks.push_back(std::move(check));
    }
    // No baseline excuses a limit that cannot be checked: it would never be checked again.
    const bool is_known = check.seen && check.was &&
                          !is_worse(names.metric, rounded_as_recorded(*check.seen), *check.was);
    object(std::move(check), Level::kError, is_known);
  }

  void check_demands() {
    for (const std::string& op : settings_.target_ops) {
      check_demand(op, false, [&](LayerId id) {
        return layers_[id].op == op || plain_name(layers_.node(id)) == op;
      });
    }
    for (const std::string& pattern : settings_.target_nodes) {
      check_demand(pattern, true, [&](LayerId id) {
        return std::ranges::any_of(layers_[id].nodes, [&](NodeId node) {
          return matches_node(pattern, layers_.graph().node(node));
        });
      });
    }
  }

  // A pattern that matches nothing fails, or a renaming would switch it off.
  void check_demand(const std::string& demand, bool must_match, const auto& is_meant) {
    std::vector<LayerId> meant;
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (is_meant(id)) meant.push_back(id);
    }
    Check check{.kind = Kind::kOnTarget, .id = kOnTarget, .seen = meant.size(), .demand = demand};
    if (meant.empty() && must_match) return object(std::move(check), Level::kError);
    std::erase_if(meant, [&](LayerId id) { return assessment_.placement.plan.is_on_target(id); });
    if (meant.empty()) return pass(std::move(check));
    for (const LayerId id : meant) {
      check.layer = id;
      check.reason = &assessment_.reasons(id).front();
      check.cause = cause_of_[id];
      object(check, Level::kError, is_known_off_[id]);
    }
  }

  // A refusal may break several rules, and the policy may be about any of them.
  const Reason* overridden_reason(const Trouble& trouble) const {
    if (override_of(trouble.reason->rule->id, trouble.layer) != nullptr) return trouble.reason;
    if (trouble.severity) return nullptr;
    for (const Reason& reason : assessment_.reasons(trouble.layer)) {
      const Override* found = override_of(reason.rule->id, trouble.layer);
      if (found != nullptr && found->level == Level::kError) return &reason;
    }
    return nullptr;
  }

  // Empty for what is no check's business unless the policy names it.
  std::optional<Level> own_level(const Trouble& trouble, bool is_known) const {
    if (trouble.severity == Severity::kNote) return std::nullopt;
    // A limit that cannot be shown to hold fails, a board's too.
    if (is_about_memory(*trouble.reason)) return Level::kError;
    if (trouble.severity)
      return trouble.severity == Severity::kError ? Level::kError : Level::kWarning;
    return before_ != nullptr && !is_known ? std::optional(Level::kError) : std::nullopt;
  }

  void object_to(const Trouble& trouble, const Reason* reason, Level level, bool is_known) {
    object({.id = reason->rule->id,
            .layer = trouble.layer,
            .reason = reason,
            .cause = trouble.mark.is_refusal() ? cause_of_[trouble.layer] : nullptr},
           level, is_known);
  }

  // A model that was accepted though it is too large for the board may not grow further.
  bool has_outgrown_the_baseline(const Trouble& trouble) const {
    if (!is_about_memory(*trouble.reason)) return false;
    const Metric metric = trouble.reason->rule->id == kRamRule ? Metric::kRam : Metric::kFlash;
    const std::optional<double> seen = measure(assessment_, metric);
    const std::optional<double> was = recorded(metric);
    return was ? !seen || *seen > *was : trouble.severity == Severity::kError && seen;
  }

  void check_trouble(std::size_t index) {
    const Trouble& trouble = troubles_[index];
    if (const Mark* mark = marks_[index]) {
      const std::vector<const Reason*> added = added_reasons(trouble, *mark);
      for (const Reason* reason : added) object_to(trouble, reason, Level::kError, false);
      if (!added.empty()) return;
    }
    const bool is_known = is_recorded(index) && !has_outgrown_the_baseline(trouble);
    const std::optional<Level> level = own_level(trouble, is_known);
    const Reason* overridden = overridden_reason(trouble);
    if (!level && overridden == nullptr) return;
    object_to(trouble, overridden != nullptr ? overridden : trouble.reason,
              level.value_or(Level::kError), is_known);
  }

  void check_troubles() {
    const std::size_t first = result_.checks.size();
    for (std::size_t index = 0; index < troubles_.size(); ++index) check_trouble(index);
    const std::span<Check> added = std::span(result_.checks).subspan(first);
    if (std::ranges::count(added, Status::kFailed, &Check::status) == 0)
      return pass({Kind::kNoErrors, kNoErrors});
    std::ranges::stable_partition(
        added, [](const Check& check) { return check.reason->kind != Reason::Kind::kFollows; });
  }

  const Assessment& assessment_;
  const Layers& layers_;
  const Settings& settings_;
  const Record* before_;
  std::vector<Trouble> troubles_;
  std::vector<const Mark*> marks_;  // by trouble, and the rest by layer
  std::vector<const Cause*> cause_of_;
  std::vector<bool> is_known_off_;
  Judgement result_;
};

}  // namespace

Judgement hold_to(const Assessment& assessment, const Settings& settings, const Record* before,
                  bool is_renamed) {
  return Gatekeeper(assessment, settings, before).run(is_renamed);
}

std::vector<std::string_view> check_ids() {
  std::vector<std::string_view> ids{kUsesTarget, kOnTarget, kUnquantized, kNotRecorded, kStale};
  for (const MetricNames& names : kMetrics) {
    ids.push_back(names.limit_check);
    ids.push_back(names.baseline_check);
  }
  return ids;
}

}  // namespace opfit
