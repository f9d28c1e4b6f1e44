#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace opfit {

// A job that cannot be done: what went wrong, where, and what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& what, std::string where = {}, std::string hint = {})
      : std::runtime_error(what), where_(std::move(where)), hint_(std::move(hint)) {}

  const std::string& where() const { return where_; }
  const std::string& hint() const { return hint_; }
  // "where: what", or only what went wrong if the place is not known.
  std::string placed_message() const { return where_.empty() ? what() : where_ + ": " + what(); }

  // The same error, seen from a caller that knows the enclosing place.
  Error within(const std::string& place) const {
    return Error(what(), where_.empty() ? place : place + ": " + where_, hint_);
  }

 private:
  std::string where_;
  std::string hint_;
};

}  // namespace opfit
