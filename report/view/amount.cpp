#include "report/view/amount.h"

#include <fmt/format.h>

#include "core/analysis/macs.h"
#include "core/base/text.h"
#include "report/view/wording.h"

namespace opfit {
namespace {

// Under this, duration() and percentage() write "<0.001 ms" and "<0.1%".
constexpr double kLeastWrittenOut = 0.001;

std::string written_out(const Amount& amount) {
  if (amount.unit == Amount::Unit::kShare) return percentage(amount.value);
  if (amount.unit == Amount::Unit::kMilliseconds) return duration(amount.value);
  return with_prefix(amount.value, amount.unit == Amount::Unit::kBytes ? "B" : "MAC");
}

}  // namespace

std::string qualified(std::string_view figure, Amount::Kind kind, Phrasing phrasing) {
  using enum Amount::Kind;
  if (kind == kUnknown) return "unknown";
  if (kind == kWhole)
    return fmt::format("{}{}", phrasing == Phrasing::kRough ? "about " : "", figure);
  if (phrasing == Phrasing::kCell)
    return fmt::format("{} {}", kind == kAtLeast ? "≥" : "≤", figure);
  return fmt::format("at {} {}", kind == kAtLeast ? "least" : "most", figure);
}

std::string worded(const Amount& amount, Phrasing phrasing) {
  using enum Amount::Kind;
  const bool is_empty_bound =
      (amount.kind == kAtLeast && amount.value < kLeastWrittenOut) ||
      (amount.kind == kAtMost && amount.unit == Amount::Unit::kShare && amount.value >= 1);
  Amount shown = amount;
  if (amount.kind == kAtMost) shown.value = std::max(amount.value, kLeastWrittenOut);
  return qualified(written_out(shown), is_empty_bound ? kUnknown : amount.kind, phrasing);
}

std::optional<Amount> share_on_target(const Price& price) {
  using enum Amount::Kind;
  if (const std::optional<double> share = price.mac_coverage())
    return Amount{Amount::Unit::kShare, *share};
  if (price.unsized_layers() == 0) return std::nullopt;
  if (price.unsized_target_layers > 0 && price.unsized_fallback_layers > 0)
    return Amount{Amount::Unit::kShare, 0, kUnknown};
  return Amount{Amount::Unit::kShare, price.target_macs / price.macs,
                price.unsized_target_layers > 0 ? kAtLeast : kAtMost};
}

Amount time_of_a_run(const Assessment& assessment, double ms) {
  if (!assessment.has_times()) return {Amount::Unit::kMilliseconds, 0, Amount::Kind::kUnknown};
  return Amount::sum(Amount::Unit::kMilliseconds, ms, assessment.estimate.left_out.size());
}

Amount time_of_a_run(const Assessment& assessment) {
  return time_of_a_run(assessment, assessment.estimate.total_ms());
}

std::string uncounted_layers(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  std::size_t unknown = 0;
  for (LayerId id = 0; id < layers.size(); ++id)
    unknown += is_unknown_operator(layers, id) && !count_macs(layers, id) ? 1 : 0;
  const std::size_t unsized = assessment.price.unsized_layers() - unknown;
  std::string sizes = counted(unsized, "layer") + " of unknown size";
  if (unknown == 0) return sizes;
  return (unsized > 0 ? sizes + " and " : "") + counted(unknown, "unknown operator");
}

}  // namespace opfit
