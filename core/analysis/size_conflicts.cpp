#include "core/analysis/size_conflicts.h"

#include <fmt/format.h>

#include "core/base/error.h"

namespace opfit {
namespace {

void require_dims_hold(const NamedType& input, const Shape& shape, const InputSizes& sizes) {
  if (!input.type.dims || input.type.dims->size() != shape.size()) return;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::string& symbol = (*input.type.dims)[axis].symbol;
    const auto dim = sizes.dims.find(symbol);
    if (dim == sizes.dims.end() || dim->second == shape[axis]) continue;
    throw Error(fmt::format("--dim makes '{}' {}, but the shape given for '{}' makes it {}", symbol,
                            dim->second, input.name, shape[axis]),
                "",
                "Keep one of them. If the model uses that name for two sizes, give each input a "
                "--shape and leave out the --dim.");
  }
}

}  // namespace

void require_no_conflict(const std::vector<NamedType>& inputs, const InputSizes& sizes) {
  const auto none = sizes.shapes.end();
  const auto unnamed = inputs.size() == 1 ? sizes.shapes.find("") : none;
  for (const NamedType& input : inputs) {
    const auto named = sizes.shapes.find(input.name);
    if (named != none && unnamed != none && named->second != unnamed->second) {
      throw Error(fmt::format("--shape gives '{}' two different sizes", input.name), "",
                  "Keep one of them.");
    }
    const auto given = named != none ? named : unnamed;
    if (given != none) require_dims_hold(input, given->second, sizes);
  }
}

}  // namespace opfit
