// A Baseline records what was accepted, so that only what is worse fails.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/metrics.h"
#include "gate/troubles.h"

namespace opfit {

// All of it is printable text.
struct RecordKey {
  std::string model;  // from the baseline's folder
  std::string target;
  std::string sizes;  // the inputs' shapes, if any size was given; no names, which exports change

  auto operator<=>(const RecordKey&) const = default;
};

// Tells a model from others whatever its file, its nodes and its weights are called, and whether
// or not it has been trained again or quantized. All of it is printable text.
struct Profile {
  std::string inputs;
  std::map<std::string, std::int64_t> layers;  // how many of each operator, but for conversions
  double macs = 0;
  bool is_quantized = false;
};

struct Record {
  Figures figures;  // a baseline need not have those of memory
  std::vector<Mark> marks;
  std::optional<Profile> profile;  // a baseline need not have it
};

using Baseline = std::map<RecordKey, Record>;

// "1x3x224x224, ?x4".
std::string input_shapes(const Layers& layers);
double rounded_as_recorded(double figure);
Record record_of(const Assessment& assessment);

Baseline read_baseline(const std::filesystem::path& file);
// JSON, sorted, with a line for each mark. Throws if it would be too large to read again.
std::string baseline_text(const Baseline& baseline);

}  // namespace opfit
