// The operators and functions of the expression language.
//
// Most work element by element, so `kernel <= 16` asks it of every axis. An absent operand gives
// an absent result, and an unknown one an unknown result.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "core/query/datum.h"

namespace opfit::query {

using Arguments = std::span<const std::reference_wrapper<const Datum>>;

struct Operator {
  std::string_view name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  Kind takes;
  Kind gives;  // kAny gives the kind of the last argument
  Datum (*apply)(Arguments);
};

// Null if there is none. Infix operators go by their spelling: "+", "<=", "not in", "and".
const Operator* find_operator(std::string_view name);
// Those that are called by name, as `ceil(x)`.
std::vector<std::string_view> function_names();

}  // namespace opfit::query
