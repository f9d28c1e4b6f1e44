#include "advice/size_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <vector>

#include "core/base/text.h"

namespace opfit {
namespace {

bool is_open(const Dim& dim) { return !dim.size; }

// Empty if the input needs no flag.
Dims dims_to_fix(const Type& type) {
  if (type.is_static() || !type.container.empty()) return {};
  return type.dims.value_or(Dims(4));
}

}  // namespace

std::string flag_text(std::string_view flag, std::string_view value) {
  return std::string(flag) + (value.starts_with('-') ? "=" : " ") + shell_word(value);
}

std::string size_flags(const Analysis& analysis) {
  std::vector<std::string> flags;
  std::set<std::string> offered;
  for (const ValueId input : analysis.graph().inputs()) {
    const Dims dims = dims_to_fix(analysis.type(input));
    if (dims.empty()) continue;
    if (std::ranges::count_if(dims, is_open) == 1 && !dims[0].symbol.empty()) {
      const std::string& symbol = dims[0].symbol;
      if (offered.insert(symbol).second) flags.push_back(flag_text("--dim", symbol + "=1"));
      continue;
    }
    std::vector<std::string> extents;
    for (const Dim& dim : dims)
      extents.push_back(dim.size ? std::to_string(*dim.size) : extents.empty() ? "1" : "N");
    const std::string& name = analysis.graph().value(input).name;
    flags.push_back(flag_text("--shape", fmt::format("{}={}", name, fmt::join(extents, "x"))));
  }
  return fmt::format("{}", fmt::join(flags, " "));
}

bool leaves_blanks(const Analysis& analysis) {
  return std::ranges::any_of(analysis.graph().inputs(), [&](ValueId input) {
    const Dims dims = dims_to_fix(analysis.type(input));
    return std::ranges::any_of(dims | std::views::drop(1), is_open);
  });
}

}  // namespace opfit
