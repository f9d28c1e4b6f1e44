#include "core/base/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>
#include <thread>
#include <utility>

namespace opfit {
namespace {

// A handler may run on any thread and cannot wait for a lock. So it leaves its signal in `pending`,
// and whoever holds the lock, or takes it next, ends the process.
std::atomic<int> pending = 0;
std::atomic_flag is_locked;
thread_local int lock_depth = 0;
TemporaryPaths* newest = nullptr;  // guarded by the lock

void end_if_interrupted() {
  const int number = pending;
  if (number == 0 || is_locked.test_and_set()) return;
  TemporaryPaths::remove_all();
  constexpr std::string_view kMessage = "opfit: interrupted; no file is left half written\n";
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  // A shell stops its script only if the signal itself ends the process.
  std::signal(number, SIG_DFL);
  std::raise(number);
  ::_exit(128 + number);  // no signal ends the first process of a container
}

void on_interrupt(int number) {
  pending = number;
  end_if_interrupted();
}

}  // namespace

void clean_up_on_interrupt() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    ::sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);
  }
}

Uninterrupted::Uninterrupted() {
  if (lock_depth++ > 0) return;
  while (is_locked.test_and_set()) std::this_thread::yield();
}

Uninterrupted::~Uninterrupted() {
  if (--lock_depth > 0) return;
  is_locked.clear();
  end_if_interrupted();
}

TemporaryPaths::TemporaryPaths() {
  const Uninterrupted whole;
  older_ = std::exchange(newest, this);
}

TemporaryPaths::~TemporaryPaths() {
  const Uninterrupted whole;
  remove();
  TemporaryPaths** link = &newest;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
}

void TemporaryPaths::add(std::filesystem::path path) {
  const Uninterrupted whole;
  paths_.push_back(std::move(path));
}

void TemporaryPaths::keep() {
  const Uninterrupted whole;
  paths_.clear();
}

void TemporaryPaths::remove_all() {
  for (const TemporaryPaths* at = newest; at != nullptr; at = at->older_) at->remove();
}

void TemporaryPaths::remove() const {
  for (std::size_t index = paths_.size(); index-- > 0;) {
    if (::unlink(paths_[index].c_str()) != 0) ::rmdir(paths_[index].c_str());
  }
}

}  // namespace opfit
