#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "cli/command_line.h"
#include "cli/signals.h"

namespace {

bool has_finished = false;

// OpenMP's runtime calls exit(1) if it cannot start a thread, and 1 would mean a failed check.
void mend_early_exit() {
  if (has_finished) return;
  std::fputs("opfit: the job could not go on\n  Ask for fewer threads with --threads.\n", stderr);
  std::_Exit(2);
}

}  // namespace

int main(int argc, char** argv) {
  opfit::set_up_signals();
  std::ios::sync_with_stdio(false);
  std::atexit(mend_early_exit);
  const int code = opfit::run_command_line({argv + 1, argv + argc}, std::cout, std::cerr,
                                           ::isatty(STDERR_FILENO) == 1);
  has_finished = true;
  return code;
}
