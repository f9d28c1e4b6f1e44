#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace opfit {

// A job that cannot be done: what went wrong, where, and what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& what, std::string where = {}, std::string hint = {})
      : std::runtime_error(what), where_(std::move(where)), hint_(std::move(hint)) {}

  // What opfit declines to do with a model, though nothing has failed: a node that it cannot
  // evaluate, a graph that it cannot run. A job may go on without it, through attempt.h. Any other
  // Error, such as an unreadable file, a lack of memory or a fault in opfit, ends the job.
  static Error refusal(const std::string& what, std::string where = {}, std::string hint = {}) {
    Error error(what, std::move(where), std::move(hint));
    error.is_refusal_ = true;
    return error;
  }

  bool is_refusal() const { return is_refusal_; }
  const std::string& where() const { return where_; }
  const std::string& hint() const { return hint_; }
  // "where: what", or only what went wrong if the place is not known.
  std::string placed_message() const { return where_.empty() ? what() : where_ + ": " + what(); }

  // The same error, seen from a caller that knows the enclosing place.
  Error within(const std::string& place) const {
    Error placed = *this;
    placed.where_ = where_.empty() ? place : place + ": " + where_;
    return placed;
  }

 private:
  std::string where_;
  std::string hint_;
  bool is_refusal_ = false;
};

// Does the work, and names the place in any Error that it throws. The place is text, or something
// that describe() takes, such as a node.
template <class Place, class Work>
decltype(auto) naming(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if constexpr (std::is_convertible_v<Place, std::string>) {
      throw error.within(place);
    } else {
      throw error.within(describe(place));
    }
  }
}

}  // namespace opfit
