#include "gate/metrics.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "advice/memory.h"
#include "core/base/byte_size.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

struct Unit {
  Metric metric;
  std::string_view name;
  double times;
  double over = 1;  // dividing by 100 is exact where multiplying by 0.01 is not
};

constexpr auto kUnits = std::to_array<Unit>({{Metric::kMacCoverage, "%", 1, 100},
                                             {Metric::kEstimatedMs, "ms", 1},
                                             {Metric::kEstimatedMs, "s", 1e3}});

std::optional<double> parse_amount(Metric metric, std::string_view text) {
  double amount = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), amount);
  if (failure != std::errc{} || !std::isfinite(amount) || amount < 0) return std::nullopt;
  const std::string_view name = trimmed(text.substr(end - text.data()));
  if (name.empty()) return amount;
  for (const Unit& unit : kUnits) {
    if (unit.metric == metric && unit.name == name) return amount * unit.times / unit.over;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> measure(const Assessment& assessment, Metric metric) {
  if (assessment.is_undecided()) return std::nullopt;
  if (metric == Metric::kFlash) return flash_bytes(assessment);
  if (metric == Metric::kRam) {
    const Footprint& footprint = assessment.footprint;
    if (footprint.unsized_tensors > 0) return std::nullopt;
    return footprint.peak_bytes + footprint.state_bytes;
  }
  const Price& price = assessment.price;
  if (metric == Metric::kSubgraphs) return price.target_subgraphs;
  if (metric == Metric::kEstimatedMs) return assessment.estimated_ms();
  if (metric == Metric::kMacCoverage)
    return price.fallback_subgraphs == 0 ? 1 : price.mac_coverage();
  return price.boundary_bytes();
}

std::optional<double> parse_limit(Metric metric, std::string_view text) {
  const std::string lower = to_lower(trimmed(text));
  if (lower == "none") return std::nullopt;
  if (is_memory(metric)) return parse_byte_size(text);
  const std::optional<double> amount = parse_amount(metric, lower);
  // The case of this limit's unit has never mattered, so its "Mb" is bytes.
  if (metric == Metric::kBoundaryBytes) return amount ? *amount : parse_byte_size(lower);
  if (amount && (metric != Metric::kMacCoverage || *amount <= 1) &&
      (metric != Metric::kSubgraphs || (*amount >= 1 && *amount == std::floor(*amount))))
    return amount;
  const std::string_view wanted = metric == Metric::kSubgraphs     ? "a whole number from 1"
                                  : metric == Metric::kMacCoverage ? "a share, such as 0.95 or 95%"
                                                                   : "a time, such as 20 or 20 ms";
  throw Error(fmt::format("'{}' is not a limit of this kind", text), "",
              fmt::format("Give {}, or 'none'.", wanted));
}

}  // namespace opfit
