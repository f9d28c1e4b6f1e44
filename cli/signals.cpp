#include "cli/signals.h"

#include <csignal>

#include "core/base/interrupts.h"

namespace opfit {

void set_up_signals() {
  // A closed pipe or a limit on file size then fails the write, like any other fault.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  clean_up_on_interrupt();
}

}  // namespace opfit
