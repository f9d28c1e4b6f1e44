// A Policy says which models to check, on which targets, and what to demand of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/analysis/input_sizes.h"
#include "gate/metrics.h"

namespace opfit {

enum class Level : std::uint8_t { kError, kWarning, kWaived };

// Another level for a rule or a check.
struct Override {
  std::string id;
  Level level = Level::kError;
  std::string reason;
  std::vector<std::string> nodes;  // patterns; empty for everywhere
  std::string place;
};

// Text from the user, and where it stands: "opfit.yaml:7", or empty for a flag.
struct Placed {
  std::string text;
  std::string place;
};

struct SizeSet {
  InputSizes sizes;
  std::string place;
};

// What flags, a policy, or one entry of its models set. What they leave out is empty.
struct Settings {
  std::vector<Placed> targets;
  std::optional<Strategy> placement;
  std::vector<SizeSet> shapes;  // each is checked with each of `dims`
  std::vector<SizeSet> dims;
  Figures limits;
  std::set<Metric> typed_limits;  // from the command line, so that nothing excuses them
  std::vector<std::string> target_ops;
  std::vector<std::string> target_nodes;  // patterns
  std::vector<Override> overrides;        // the last that applies counts

  // Operators, nodes and overrides add up. For the rest, what `later` sets wins.
  void overlay(const Settings& later);
};

// Its paths lead from the working folder, and not from the file.
struct Policy {
  struct Entry {
    std::filesystem::path folder;  // that the patterns start from, and which is none itself
    std::vector<Placed> patterns;
    Settings settings;
  };

  std::string file;
  std::string baseline;
  Settings settings;
  std::vector<Entry> models;
};

// Throws, naming the line, on anything that it does not understand.
Policy read_policy(const std::filesystem::path& file);

}  // namespace opfit
