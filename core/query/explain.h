#pragma once

#include <string>

#include "core/query/expression.h"

namespace opfit::query {

// Why a check does not hold: "`subject` is `seen`, and must be `limit`".
struct Shortfall {
  std::string subject;
  std::string seen;
  std::string limit;
};

// `check` gave `verdict`, which is false or unknown, in `scope`.
Shortfall explain(const Expression& check, const Datum& verdict, const Scope& scope);

// The expression, with each part that depends on the spec alone replaced by its value.
std::string with_values(const Expression& expression);

}  // namespace opfit::query
