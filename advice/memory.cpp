#include "advice/memory.h"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/builtin_rules.h"

namespace opfit {

MemoryNeed memory_need(const Assessment& assessment, std::string_view rule) {
  const BoardMemory& memory = assessment.target.memory;
  const Footprint& footprint = assessment.footprint;
  if (rule == kFlashRule)
    return {memory.flash, footprint.weight_bytes, footprint.unsized_constants};
  MemoryNeed need{memory.ram, footprint.peak_bytes + footprint.state_bytes,
                  footprint.unsized_tensors};
  if (memory.has_weights_in_ram) {
    need.bytes += footprint.weight_bytes;
    need.unsized += footprint.unsized_constants;
  }
  return need;
}

const Citation& citation_of(const Assessment& assessment, const Reason& reason) {
  return is_about_memory(reason) ? memory_need(assessment, reason.rule->id).capacity.citation
                                 : reason.rule->citation;
}

std::optional<double> ram_bytes(const Assessment& assessment) {
  const Footprint& footprint = assessment.footprint;
  const bool is_open = footprint.is_unsized_on_target || !assessment.size_flags.empty();
  if (assessment.is_undecided() || (footprint.unsized_tensors > 0 && is_open)) return std::nullopt;
  return footprint.peak_bytes;
}

std::optional<double> flash_bytes(const Assessment& assessment) {
  // Open sizes decide which constants go to a target that has a memory of its own.
  const bool is_open = assessment.is_undecided() && !assessment.target.memory.is_shared;
  if (is_open || assessment.footprint.unsized_constants > 0) return std::nullopt;
  return assessment.footprint.weight_bytes;
}

std::vector<Finding> memory_findings(const Assessment& assessment) {
  const Footprint& footprint = assessment.footprint;
  std::vector<Finding> findings;
  for (const std::string_view rule : {kRamRule, kFlashRule}) {
    const auto [capacity, bytes, unsized] = memory_need(assessment, rule);
    if (!capacity.bytes) continue;
    const bool is_over = bytes > *capacity.bytes;
    if (!is_over && (unsized == 0 || capacity.passes_unknowns)) continue;
    const LayerId ram_layer = is_over ? footprint.peak_layer : footprint.unsized_layer;
    findings.push_back(
        {is_over ? Severity::kError : Severity::kWarning,
         rule == kRamRule ? ram_layer : footprint.heaviest_layer,
         {.rule = &builtin_rule(rule),
          .kind = is_over ? Reason::Kind::kViolated : Reason::Kind::kUnknown,
          .shortfall = {rule == kRamRule ? "ram_bytes" : "flash_bytes",
                        fmt::format("{}{:.0f}", unsized > 0 ? "at least " : "", bytes),
                        fmt::format("at most {:.0f}", *capacity.bytes)}}});
  }
  return findings;
}

const Finding* memory_trouble(const Assessment& assessment) {
  const auto found = std::ranges::find_if(assessment.findings, is_about_memory, &Finding::reason);
  return found != assessment.findings.end() ? &*found : nullptr;
}

}  // namespace opfit
