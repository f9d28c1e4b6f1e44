#include "cli/size_options.h"

#include <fmt/format.h>

#include "core/analysis/size_text.h"
#include "core/base/error.h"

namespace opfit {
namespace {

// Names may hold '=' themselves.
std::pair<std::string, std::string_view> split_at_last_equals(std::string_view text) {
  const std::size_t at = text.rfind('=');
  if (at == std::string_view::npos) return {"", text};
  return {std::string(text.substr(0, at)), text.substr(at + 1)};
}

template <class Map, class Size>
void add_once(Map& sizes, const std::string& name, const Size& size, std::string_view flag) {
  if (sizes.emplace(name, size).first->second != size) {
    throw Error(fmt::format("{} gives '{}' two different sizes", flag, name), "",
                "Keep one of them.");
  }
}

}  // namespace

InputSizes parse_sizes(const SizeOptions& options) {
  InputSizes sizes;
  for (const std::string& written : options.shapes) {
    const auto [name, text] = split_at_last_equals(written);
    const std::optional<Shape> shape = parse_shape(text);
    if (!shape || !element_count(*shape)) {
      throw Error(
          fmt::format("--shape has '{}', which is {}", text, shape ? "too large" : "not a shape"),
          "", "Give a number for every dimension, as in --shape images=1x3x224x224.");
    }
    add_once(sizes.shapes, name, *shape, "--shape");
  }
  for (const std::string& written : options.dims) {
    const auto [name, text] = split_at_last_equals(written);
    const std::optional<std::int64_t> extent = parse_extent(text);
    if (name.empty() || !extent) {
      throw Error(fmt::format("--dim has '{}', which is not a name and a size", written), "",
                  "Write it as in --dim batch=1.");
    }
    add_once(sizes.dims, name, *extent, "--dim");
  }
  return sizes;
}

}  // namespace opfit
