// opfit in a process of its own, for what only a process can meet: signals, limits, privileges.
#pragma once

#include <sys/resource.h>

#include <functional>
#include <string>
#include <vector>

namespace opfit {

using Words = std::vector<std::string>;

struct Ending {
  int code = -1;   // if it exited
  int signal = 0;  // if it did not
  std::string err;
};

// The child runs `prepare`, with its standard output going nowhere, and then the built program.
Ending run_program(const Words& words, const std::function<void()>& prepare = [] {});

// Without an exec, which would undo a signal handler and give root its privileges back.
Ending run_forked(const Words& words, const std::function<void()>& prepare);

// These are for `prepare`.
void set_limit(int resource, rlim_t most);
void redirect_output(int descriptor);
// Even root must then obey a file's permissions.
void drop_privileges();

}  // namespace opfit
