// The figures that a policy can limit and a baseline records.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "advice/assessment.h"

namespace opfit {

enum class Metric : std::uint8_t {
  kSubgraphs,
  kMacCoverage,
  kBoundaryBytes,
  kEstimatedMs,
  kRam,
  kFlash
};

struct MetricNames {
  Metric metric;
  std::string_view member;  // in reports and baselines
  std::string_view key;     // of its limit, in a policy
  std::string_view flag;
  std::string_view limit_check;
  std::string_view baseline_check;
};

inline constexpr auto kMetrics = std::to_array<MetricNames>({
    {Metric::kSubgraphs, "target_subgraphs", "max_subgraphs", "--max-subgraphs", "limit.subgraphs",
     "baseline.subgraphs"},
    {Metric::kMacCoverage, "mac_coverage", "min_mac_coverage", "--min-mac-coverage",
     "limit.mac-coverage", "baseline.mac-coverage"},
    {Metric::kBoundaryBytes, "boundary_bytes", "max_boundary_bytes", "--max-boundary-bytes",
     "limit.boundary-bytes", "baseline.boundary-bytes"},
    {Metric::kEstimatedMs, "estimated_ms", "max_estimated_ms", "--max-estimated-ms",
     "limit.estimated-ms", "baseline.estimated-ms"},
    {Metric::kRam, "ram_bytes", "max_ram", "--max-ram", "limit.ram", "baseline.ram"},
    {Metric::kFlash, "flash_bytes", "max_flash", "--max-flash", "limit.flash", "baseline.flash"},
});

inline bool is_memory(Metric metric) { return metric == Metric::kRam || metric == Metric::kFlash; }
inline bool is_bytes(Metric metric) {
  return is_memory(metric) || metric == Metric::kBoundaryBytes;
}

// An empty value is a figure that is unknown, or a limit that is lifted.
using Figures = std::map<Metric, std::optional<double>>;

// Empty if it is unknown, or if open input sizes could change it. RAM includes state.
std::optional<double> measure(const Assessment& assessment, Metric metric);

inline bool is_worse(Metric metric, double one, double other) {
  return metric == Metric::kMacCoverage ? one < other : one > other;
}

// "0.95" or "95%"; a size in bytes; "20" or "20 ms". Empty for "none"; throws on other text.
std::optional<double> parse_limit(Metric metric, std::string_view text);

}  // namespace opfit
