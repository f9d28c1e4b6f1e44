// Holds a spec against the record of its tool's answers.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gate/model_text.h"

namespace opfit {

struct RecordCheck {
  std::string tool;
  std::size_t probes = 0;
  std::size_t agreeing = 0;
  // A difference that the spec does not admit, one that it admits in vain, or a rule that is called
  // observed although no probe shows it.
  std::vector<std::string> failures;
};

// Empty if the file's own `evidence` names no record. Throws if the record has a mistake.
std::optional<RecordCheck> check_record(const std::filesystem::path& spec, const ToTflite& convert);

}  // namespace opfit
