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

// Returns whether those alone turn `declared` into `sized`.
bool add_symbols(InputSizes& sizes, const Type& declared, const Type& sized) {
  if (!declared.dims || declared.rank() != sized.rank()) return false;
  for (std::int64_t axis = 0; axis < sized.rank(); ++axis) {
    const Dim& dim = (*declared.dims)[axis];
    const std::optional<std::int64_t> size = sized.extent(axis);
    if (!size || size == dim.size) continue;
    if (dim.symbol.empty() || sizes.dims.emplace(dim.symbol, *size).first->second != size)
      return false;
  }
  return true;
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

InputSizes given_sizes(const Analysis& analysis) {
  InputSizes by_shape;
  InputSizes by_symbol;
  bool symbols_will_do = true;
  for (const ValueId input : analysis.graph().inputs()) {
    const Value& value = analysis.graph().value(input);
    const Type& type = analysis.type(input);
    if (type.dims == value.declared.dims) continue;
    if (const std::optional<Shape> shape = type.shape()) by_shape.shapes[value.name] = *shape;
    symbols_will_do = add_symbols(by_symbol, value.declared, type) && symbols_will_do;
  }
  return symbols_will_do ? by_symbol : by_shape;
}

std::string flags_for(const InputSizes& sizes) {
  std::vector<std::string> flags;
  flags.reserve(sizes.dims.size() + sizes.shapes.size());
  for (const auto& [symbol, size] : sizes.dims)
    flags.push_back(flag_text("--dim", fmt::format("{}={}", symbol, size)));
  for (const auto& [name, shape] : sizes.shapes)
    flags.push_back(flag_text("--shape", fmt::format("{}={}", name, fmt::join(shape, "x"))));
  return fmt::format("{}", fmt::join(flags, " "));
}

bool leaves_blanks(const Analysis& analysis) {
  return std::ranges::any_of(analysis.graph().inputs(), [&](ValueId input) {
    const Dims dims = dims_to_fix(analysis.type(input));
    return std::ranges::any_of(dims | std::views::drop(1), is_open);
  });
}

}  // namespace opfit
