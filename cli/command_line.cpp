#include "cli/command_line.h"

#include <new>

#include "cli/arguments.h"
#include "cli/standard_output.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kCouldNotBeDone = 2;

CheckOutcome carry_out(const Arguments& arguments, std::ostream& out, std::ostream* terminal) {
  JobFiles files;
  switch (arguments.command) {
    case Command::kNone:
      break;
    case Command::kInspect:
      inspect_command(files, arguments.inspect, out);
      break;
    case Command::kCheck:
      return check_command(files, arguments.check, out);
    case Command::kPartition:
      partition_command(files, arguments.partition, out);
      break;
    case Command::kRun:
      run_command(files, arguments.run, out, terminal);
      break;
    case Command::kFix:
      fix_command(files, arguments.fix, out);
      break;
    case Command::kCompare:
      return {.passed = compare_command(files, arguments.compare, out, terminal)};
    case Command::kListTargets:
      list_targets_command(out);
      break;
    case Command::kShowTarget:
      show_target_command(arguments.targets, out);
      break;
    case Command::kValidateTarget:
      validate_target_command(arguments.targets.target, out);
      break;
    case Command::kImportTarget:
      import_target_command(files, arguments.targets, out);
      break;
    case Command::kExplain:
      explain_command(arguments.explain, out);
      break;
  }
  return {};
}

void write_error(std::ostream& err, const Error& error) {
  err << "opfit: " << printable(error.placed_message()) << '\n';
  if (!error.hint().empty()) err << "  " << printable(trimmed(error.hint())) << '\n';
}

}  // namespace

int run_command_line(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal) {
  try {
    const CheckOutcome outcome = carry_out(parse_arguments(std::move(arguments), out), out,
                                           err_is_terminal ? &err : nullptr);
    out.flush();  // so that the errors come last
    for (const Error& error : outcome.errors) write_error(err, error);
    finish_standard_output(out);
    if (outcome.errors.empty()) return outcome.passed ? kDone : kFailed;
  } catch (const Error& error) {
    write_error(err, error);
  } catch (const std::bad_alloc&) {
    write_error(err,
                Error("there is not enough memory", "", "Free some, or use smaller input shapes."));
  } catch (const std::exception& error) {
    write_error(err,
                Error(std::string("internal error: ") + error.what(), "",
                      "This is a fault in opfit. Please report it, with the model if you can."));
  }
  return kCouldNotBeDone;
}

}  // namespace opfit
