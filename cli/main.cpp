#include <unistd.h>

#include <iostream>

#include "cli/command_line.h"

int main(int argc, char** argv) {
  opfit::set_up_signals();
  std::ios::sync_with_stdio(false);
  return opfit::run_command_line({argv + 1, argv + argc}, std::cout, std::cerr,
                                 ::isatty(STDERR_FILENO) == 1);
}
