#pragma once

#include <string>
#include <vector>

#include "support/scratch.h"

namespace opfit {

// A copy of the frozen files of schema 1, to change at will.
class StoredFiles : public Scratch {
 public:
  StoredFiles() {
    std::filesystem::copy(source_file("tests/stored/1"), path(""),
                          std::filesystem::copy_options::recursive);
  }

  void replace(const std::string& name, std::string_view before, std::string_view after) const {
    std::string text = read(name);
    REQUIRE(text.find(before) != std::string::npos);
    write(name, text.replace(text.find(before), before.size(), after));
  }

  std::vector<std::string> command_that_reads(const std::string& name) const {
    if (name == "plan/plan.json") return {"run", path("plan"), "-o", path("y.npy")};
    if (name == "chip.tests.yaml") return {"targets", "validate", path("chip.yaml")};
    if (name == "arch.json") return {"targets", "show", path(name)};
    if (name == "ops.txt") return {"targets", "import", path(name)};
    return {"check", "--policy", path("policy.yaml"), "--format", "json"};
  }
};

}  // namespace opfit
