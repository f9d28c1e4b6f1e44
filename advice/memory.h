// Holds a model's footprint to the memory that its target's spec states.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

inline constexpr std::string_view kRamRule = "memory.ram";
inline constexpr std::string_view kFlashRule = "memory.flash";

inline bool is_about_memory(const Reason& reason) {
  return reason.rule->id == kRamRule || reason.rule->id == kFlashRule;
}

// What is asked of one kind of memory.
struct MemoryNeed {
  const Capacity& capacity;
  double bytes;
  std::size_t unsized;  // tensors that `bytes` leaves out
};

// For kRamRule or kFlashRule.
MemoryNeed memory_need(const Assessment& assessment, std::string_view rule);

// That of its rule, or of the size that it is about.
const Citation& citation_of(const Assessment& assessment, const Reason& reason);

// The peak. Empty unless all that it leaves out is the fallback's, and no flag could size it.
std::optional<double> ram_bytes(const Assessment& assessment);
std::optional<double> flash_bytes(const Assessment& assessment);

// An error for each memory that is too small, and a warning for one that may be.
std::vector<Finding> memory_findings(const Assessment& assessment);
// The most severe of those among the assessment's findings, or null.
const Finding* memory_trouble(const Assessment& assessment);

}  // namespace opfit
