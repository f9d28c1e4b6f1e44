// A ToolRecord holds what a vendor's tool answered to probes, so that a spec can be held against
// the tool where that is not installed. docs/evidence.md has the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "targets/document.h"

namespace opfit {

struct ToolAnswer {
  enum class Kind : std::uint8_t {
    kFits,
    kDoubt,  // it builds, but the user needs a warning
    kSplit,
    kFails,
    kCrash,  // says nothing of the chip, and is not counted
  };

  Kind kind = Kind::kFits;
  std::vector<std::string> tensors;  // the first results of the nodes that are left, or doubted
  std::string text;                  // as recorded, with the tool's words
};

struct Probe {
  struct Case {
    std::string name;                 // "Abs[int8]"
    std::string each;                 // what $each stands for
    std::vector<ToolAnswer> answers;  // for each of the record's targets
  };

  Document model;  // with the keys of a spec's test
  std::vector<Case> cases;
};

struct ToolRecord {
  std::string tool;  // with its version
  std::vector<std::string> targets;
  std::vector<Probe> probes;
};

ToolRecord read_record(const std::filesystem::path& path);

}  // namespace opfit
