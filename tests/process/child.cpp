#include "process/child.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "cli/command_line.h"

namespace opfit {
namespace {

void require_in_child(bool is_done) {
  if (is_done) return;
  std::perror("cannot prepare the child");
  ::_exit(127);
}

// Whatever the tests' own parent has ignored.
void reset_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(number, SIG_DFL);
}

Ending run_child(const std::function<int()>& body) {
  std::array<int, 2> err{};
  REQUIRE(::pipe(err.data()) == 0);
  std::cout.flush();
  const pid_t child = ::fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    ::dup2(err[1], STDERR_FILENO);
    redirect_output(::open("/dev/null", O_WRONLY));
    reset_signals();
    ::_exit(body());
  }
  ::close(err[1]);
  Ending ending;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = ::read(err[0], block.data(), block.size())) > 0;)
    ending.err.append(block.data(), size);
  ::close(err[0]);
  int status = 0;
  REQUIRE(::waitpid(child, &status, 0) == child);
  if (WIFEXITED(status)) ending.code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  return ending;
}

}  // namespace

Ending run_program(const Words& words, const std::function<void()>& prepare) {
  Words all{OPFIT_PROGRAM};
  all.insert(all.end(), words.begin(), words.end());
  std::vector<char*> arguments;
  for (std::string& word : all) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  return run_child([&] {
    prepare();
    return ::execv(arguments[0], arguments.data());
  });
}

Ending run_forked(const Words& words, const std::function<void()>& prepare) {
  return run_child([&] {
    set_up_signals();
    prepare();
    return run_command_line(words, std::cout, std::cerr);
  });
}

void set_limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  require_in_child(::setrlimit(resource, &limit) == 0);
}

void redirect_output(int descriptor) { require_in_child(::dup2(descriptor, STDOUT_FILENO) >= 0); }

void drop_privileges() {
  __user_cap_header_struct self{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  require_in_child(::syscall(SYS_capset, &self, none.data()) == 0);
}

}  // namespace opfit
