#include "model/attribute_ranges.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"

namespace opfit {
namespace {

constexpr std::int64_t kLargest = 1 << 30;

struct Range {
  std::string_view op;
  std::string_view attribute;
  std::int64_t least;
  std::int64_t most;
};

constexpr auto kRanges = std::to_array<Range>({
    {"Attention", "kv_num_heads", 1, kLargest},
    {"Attention", "q_num_heads", 1, kLargest},
    {"DepthToSpace", "blocksize", 1, kLargest},
    {"GatherND", "batch_dims", 0, kLargest},
    {"LayerNormalization", "axis", -kLargest, kLargest},
    {"SpaceToDepth", "blocksize", 1, kLargest},
    {"Split", "num_outputs", 1, 1 << 16},
});

}  // namespace

void require_in_range(std::string_view op, std::string_view attribute, std::int64_t value) {
  for (const Range& range : kRanges) {
    if (range.op != op || range.attribute != attribute) continue;
    if (value < range.least || value > range.most) {
      throw Error(fmt::format("{} is {}, but must be from {} to {}", attribute, value, range.least,
                              range.most));
    }
  }
}

}  // namespace opfit
