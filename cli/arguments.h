// The commands and their flags: what may be typed, and what it asks for. Nothing here runs one.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "cli/commands.h"

namespace CLI {
class App;
}

namespace opfit {

enum class Command : std::uint8_t {
  kNone,  // --help or --version
  kInspect,
  kCheck,
  kPartition,
  kRun,
  kFix,
  kCompare,
  kListTargets,
  kShowTarget,
  kValidateTarget,
  kImportTarget,
  kExplain,
};

struct Arguments {
  Command command = Command::kNone;
  InspectOptions inspect;
  CheckOptions check;
  PartitionOptions partition;
  RunOptions run;
  FixOptions fix;
  CompareOptions compare;
  TargetOptions targets;
  ExplainOptions explain;
};

// Parsing with `app` then fills in `arguments`.
void define_commands(CLI::App& app, Arguments& arguments);

// Answers --help and --version on `out`. Throws on words that fit no command.
Arguments parse_arguments(std::vector<std::string> words, std::ostream& out);

}  // namespace opfit
