#include "core/kernels/layers/thread_pool.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/cores.h"
#include "core/base/error.h"

namespace opfit::kernels {
namespace {

using SharedWork = std::function<void(std::size_t)>;
using Patience = std::chrono::microseconds;

// Waking a thread takes longer than a small layer, so one that waits first spins for this long.
constexpr Patience kPatience{1000};

thread_local bool is_working_together = false;

std::exception_ptr failure_of(const SharedWork& work, std::size_t index) {
  std::exception_ptr failure;
  is_working_together = true;
  try {
    work(index);
  } catch (...) {
    failure = std::current_exception();
  }
  is_working_together = false;
  return failure;
}

class alignas(64) Helper {
 public:
  Helper(std::size_t index, Patience patience) : index_(index), patience_(patience) {}

  ~Helper() {
    announce(State::kDismissed);
    thread_.join();
  }

  void offer(const SharedWork& work) {
    work_ = &work;
    announce(State::kOffered);
  }

  // Takes the offer back, or waits for the work if it has begun. Returns what that threw.
  std::exception_ptr withdraw() {
    if (!answer_offer(State::kIdle)) await([](State state) { return state == State::kIdle; });
    return std::exchange(failure_, nullptr);
  }

 private:
  enum class State : std::uint8_t { kIdle, kOffered, kWorking, kDismissed };

  void serve() {
    while (state_ != State::kDismissed) {
      await([](State state) { return state != State::kIdle; });
      if (!answer_offer(State::kWorking)) continue;
      failure_ = failure_of(*work_, index_);
      announce(State::kIdle);
    }
  }

  bool answer_offer(State answer) {
    State offered = State::kOffered;
    return state_.compare_exchange_strong(offered, answer);
  }

  void announce(State state) {
    state_ = state;
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

  // A thread that wakes too late for one offer spins again, and so is in time for the next.
  template <class Condition>
  void await(Condition holds) {
    while (!spin_until(holds)) {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      if (!holds(state_)) changed_.wait(lock);
      --sleepers_;
    }
  }

  template <class Condition>
  bool spin_until(Condition holds) const {
    const auto end = std::chrono::steady_clock::now() + patience_;
    while (!holds(state_)) {
      if (std::chrono::steady_clock::now() >= end) return false;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    return true;
  }

  std::atomic<State> state_ = State::kIdle;
  std::atomic<int> sleepers_ = 0;
  const SharedWork* work_ = nullptr;
  std::exception_ptr failure_;
  std::size_t index_;
  Patience patience_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread thread_{&Helper::serve, this};  // last, so that it starts after the rest
};

class ThreadPool {
 public:
  ~ThreadPool() { abandon_helpers_if_forked(); }

  void run(std::size_t threads, const SharedWork& work) {
    abandon_helpers_if_forked();
    if (helpers_.size() + 1 < threads) grow_to(threads);
    for (std::size_t index = 1; index < threads; ++index) helpers_[index - 1]->offer(work);
    std::exception_ptr failure = failure_of(work, 0);
    for (std::size_t index = 1; index < threads; ++index) {
      const std::exception_ptr other = helpers_[index - 1]->withdraw();
      if (!failure) failure = other;
    }
    if (failure) std::rethrow_exception(failure);
  }

 private:
  void grow_to(std::size_t threads) {
    const std::size_t cores = usable_cores();
    try {
      // One that has no core to itself would spin on another's.
      for (std::size_t index = helpers_.size() + 1; index < threads; ++index)
        helpers_.push_back(std::make_unique<Helper>(index, index < cores ? kPatience : Patience{}));
    } catch (const std::system_error&) {
      helpers_.clear();
      throw Error(fmt::format("the system cannot start {} threads", threads), "",
                  "Ask for fewer with --threads, or allow opfit fewer cores with taskset.");
    }
  }

  // Their threads are the parent's, so the child can neither wake them nor join them.
  void abandon_helpers_if_forked() {
    const pid_t process = ::getpid();
    if (std::exchange(process_, process) == process) return;
    for (std::unique_ptr<Helper>& helper : helpers_) std::ignore = helper.release();
    helpers_.clear();
  }

  std::vector<std::unique_ptr<Helper>> helpers_;
  pid_t process_ = ::getpid();
};

}  // namespace

void work_together(std::size_t threads, const SharedWork& work) {
  // Until its destructor has run, the loader does not unload the library that holds this.
  thread_local ThreadPool pool;
  if (is_working_together) {
    work(0);
  } else {
    pool.run(threads, work);
  }
}

}  // namespace opfit::kernels
