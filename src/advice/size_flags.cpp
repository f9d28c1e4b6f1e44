#include "advice/size_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"

namespace opfit {

std::string size_flags(const Analysis& analysis) {
  std::vector<std::string> flags;
  std::set<std::string_view> offered;
  for (const ValueId input : analysis.graph().inputs()) {
    const Type& type = analysis.type(input);
    if (type.is_static() || !type.container.empty()) continue;
    const Dims dims = type.dims.value_or(Dims(4));
    const auto is_open = [](const Dim& dim) { return !dim.size; };
    if (std::ranges::count_if(dims, is_open) == 1 && !dims[0].symbol.empty()) {
      const std::string& symbol = (*type.dims)[0].symbol;
      if (offered.insert(symbol).second) flags.push_back("--dim " + shell_word(symbol + "=1"));
      continue;
    }
    std::vector<std::string> extents;
    for (const Dim& dim : dims)
      extents.push_back(dim.size ? std::to_string(*dim.size) : extents.empty() ? "1" : "N");
    const std::string& name = analysis.graph().value(input).name;
    flags.push_back("--shape " + shell_word(fmt::format("{}={}", name, fmt::join(extents, "x"))));
  }
  return fmt::format("{}", fmt::join(flags, " "));
}

bool leaves_blanks(std::string_view flags) {
  for (std::size_t at = 0; (at = flags.find('=', at)) != std::string_view::npos;) {
    at = flags.find_first_not_of("0123456789x", at + 1);
    if (at != std::string_view::npos && flags[at] == 'N') return true;
  }
  return false;
}

}  // namespace opfit
