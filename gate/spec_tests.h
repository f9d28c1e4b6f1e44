// Tests of a spec, kept as data beside it: a model just inside each limit, and one just outside.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gate/model_text.h"

namespace opfit {

struct SpecTestResult {
  std::string place;
  std::string rule;
  std::string says;  // the rule's own words, if it is one of the target's
  std::string failure;

  bool has_failed() const { return !failure.empty(); }
};

// chip.yaml has its tests in chip.tests.yaml.
std::filesystem::path tests_beside(std::filesystem::path spec);

// Throws if the file itself has a mistake.
std::vector<SpecTestResult> run_spec_tests(const std::filesystem::path& spec,
                                           const ToTflite& convert);

}  // namespace opfit
