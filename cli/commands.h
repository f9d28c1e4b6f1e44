#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/job_files.h"

namespace opfit {

// --shape and --dim, as typed.
struct SizeOptions {
  std::vector<std::string> shapes;
  std::vector<std::string> dims;
};

// Only `check` has the last two.
inline constexpr auto kReportFormats =
    std::to_array({"text", "json", "markdown", "html", "dot", "sarif", "junit"});

struct ReportOptions {
  std::vector<std::string> formats;  // one for each output, or none to follow their extensions
  std::vector<std::string> outputs;
  bool lists_nodes = false;
};

struct InspectOptions {
  std::string model;
  std::vector<std::string> targets;
  SizeOptions sizes;
  std::string placement;
  ReportOptions report;
};

struct CheckOptions {
  std::vector<std::string> models;
  std::vector<std::string> targets;
  SizeOptions sizes;
  std::string placement;
  std::map<std::string, std::string> limits;  // by flag, as typed
  std::string policy;
  std::string baseline;
  bool updates_baseline = false;
  bool writes_policy = false;
  ReportOptions report;
};

struct CheckOutcome {
  bool passed = true;
  std::vector<Error> errors;  // of models that could not be checked
};

struct PartitionOptions {
  std::string model;
  std::string target;
  SizeOptions sizes;
  std::string placement;
  std::string output;
};

// Where the data for a model's inputs come from.
struct InputOptions {
  std::vector<std::string> flags;  // NAME=FILE, as typed
  std::string folder;
  SizeOptions sizes;
  std::optional<std::uint32_t> seed;
};

struct RunOptions {
  std::string source;
  InputOptions inputs;
  std::string output;
  std::string output_format;  // empty to follow the output's extension
  std::string format;         // of what is printed
  int threads = 0;            // 0 for every usable core
  int repeat = 1;
  bool profiles = false;
  bool lists_nodes = false;
};

struct CompareOptions {
  std::string reference;
  std::string other;  // empty to compare the reference with itself
  std::string target;
  std::string placement;
  InputOptions inputs;
  std::optional<double> min_sqnr_db;
  ReportOptions report;
  int threads = 0;  // 0 for every usable core
};

struct FixOptions {
  std::string model;
  std::string target;
  std::string placement;
  InputOptions inputs;  // its sizes also become the result's
  std::string output;
  std::string allow;
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::vector<std::string> outputs;  // as typed, with commas
  std::optional<double> min_sqnr_db;
  bool is_dry_run = false;
};

struct TargetOptions {
  std::string target;  // or the file to validate or import
  std::string format;
  std::string name;
  std::string output;
};

struct ExplainOptions {
  std::string rule;
  std::vector<std::string> targets{"all"};
};

void inspect_command(JobFiles& files, const InspectOptions& options, std::ostream& out);
CheckOutcome check_command(JobFiles& files, const CheckOptions& options, std::ostream& out);
void partition_command(JobFiles& files, const PartitionOptions& options, std::ostream& out);
// Progress goes to `terminal`, unless that is null.
void run_command(JobFiles& files, const RunOptions& options, std::ostream& out,
                 std::ostream* terminal);
// Returns false if an output is under --min-sqnr.
bool compare_command(JobFiles& files, const CompareOptions& options, std::ostream& out,
                     std::ostream* terminal);
void fix_command(JobFiles& files, const FixOptions& options, std::ostream& out);
void list_targets_command(std::ostream& out);
void show_target_command(const TargetOptions& options, std::ostream& out);
void validate_target_command(const std::string& file, std::ostream& out);
void import_target_command(JobFiles& files, const TargetOptions& options, std::ostream& out);
void explain_command(const ExplainOptions& options, std::ostream& out);

}  // namespace opfit
