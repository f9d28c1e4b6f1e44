#include "cli/command_line.h"

#include <csignal>
#include <new>

#include "cli/commands.h"
#include "core/base/interrupts.h"
#include "core/base/text.h"

namespace opfit {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kCouldNotBeDone = 2;

void write_error(std::ostream& err, const Error& error) {
  err << "opfit: " << printable(error.what()) << '\n';
  if (*error.hint() != '\0') err << "  " << printable(error.hint()) << '\n';
}

}  // namespace

void set_up_signals() {
  // A closed pipe or a limit on file size then fails the write, like any other fault.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  clean_up_on_interrupt();
}

int run_command_line(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal) {
  try {
    Console console{out, err_is_terminal ? &err : nullptr};
    run_command(std::move(arguments), console);
    out.flush();  // so that the errors come last
    const std::vector<Error> errors =
        console.result ? console.result->errors() : std::vector<Error>();
    for (const Error& error : errors) write_error(err, error);
    console.flush();
    if (errors.empty()) return !console.result || console.result->passed() ? kDone : kFailed;
  } catch (const Error& error) {
    write_error(err, error);
  } catch (const std::bad_alloc&) {
    write_error(err,
                Error("there is not enough memory", "Free some, or use smaller input shapes."));
  } catch (const std::exception& error) {
    write_error(err,
                Error(std::string("internal error: ") + error.what(),
                      "This is a fault in opfit. Please report it, with the model if you can."));
  }
  return kCouldNotBeDone;
}

}  // namespace opfit
