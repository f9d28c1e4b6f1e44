#pragma once

#include <cstdint>
#include <optional>

#include "core/model/graph.h"

namespace opfit::ops {

struct Cropping {
  std::int64_t first;
  std::optional<std::int64_t> count;  // empty if it depends on an unknown extent
};

// What a Crop keeps of axis 2 or 3. Throws if that does not lie inside `extent`.
Cropping crop_along(const Node& node, std::size_t axis, std::optional<std::int64_t> extent);

}  // namespace opfit::ops
