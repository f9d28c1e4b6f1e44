// The one place where a refusal becomes a value. Every other failure passes through.
#pragma once

#include <optional>
#include <type_traits>

#include "core/base/error.h"

namespace opfit {

// Empty if the work was done.
template <class Work>
[[nodiscard]] std::optional<Error> refusal_of(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
    return error;
  }
}

// It holds either a value or a refusal.
template <class T>
struct [[nodiscard]] Attempt {
  std::optional<T> value;
  std::optional<Error> refusal;
};

template <class Work>
Attempt<std::invoke_result_t<Work>> attempt(const Work& work) {
  Attempt<std::invoke_result_t<Work>> result;
  result.refusal = refusal_of([&] { result.value.emplace(work()); });
  return result;
}

}  // namespace opfit
