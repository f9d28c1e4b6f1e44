#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/command_line.h"

int main(int argc, char** argv) {
  // Exceeding a limit on file size then fails the write, which cleans up, instead of killing us.
  std::signal(SIGXFSZ, SIG_IGN);
  std::ios::sync_with_stdio(false);
  return opfit::run_command_line({argv + 1, argv + argc}, std::cout, std::cerr,
                                 ::isatty(STDERR_FILENO) == 1);
}
