#include "core/model/schema.h"

#include <fmt/format.h>

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/limits.h"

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

void require_in_range(std::string_view op, std::string_view attribute, std::int64_t value) {
  for (const Range& range : kRanges) {
    if (range.op != op || range.attribute != attribute) continue;
    if (value < range.least || value > range.most) {
      throw Error::refusal(fmt::format("{} is {}, but must be from {} to {}", attribute, value,
                                       range.least, range.most));
    }
  }
}

bool has_stray_dot(std::string_view equation) {
  for (std::size_t at = 0; (at = equation.find('.', at)) != std::string_view::npos; at += 3) {
    if (equation.substr(at, 3) != "...") return true;
  }
  return false;
}

std::optional<Tensor> second_input(const InputFacts& inputs) {
  return inputs.size() > 1 ? inputs.constant(1) : std::nullopt;
}

// onnx's inference makes an axis for each element of these inputs, even if it knows only how many
// there are.
void reject_long_shape(const Node& node, const InputFacts& inputs) {
  const bool is_second =
      is_one_of(node.op, {"Reshape", "Expand", "Unsqueeze", "AffineGrid", "Col2Im"});
  const bool is_sized = is_second || is_one_of(node.op, {"ConstantOfShape", "Resize"});
  const std::size_t index = is_second ? 1 : node.op == "Resize" ? 3 : 0;
  const Type* shape = is_sized && index < inputs.size() ? inputs.type(index) : nullptr;
  if (shape == nullptr) return;
  const std::int64_t axes = std::max(shape->elements(), shape->extent(0)).value_or(0);
  if (axes > kHighestRank) {
    throw Error::refusal(
        fmt::format("it asks for {} axes, and the limit is {}", axes, kHighestRank));
  }
}

// onnx's inference adds and multiplies these without checking.
void reject_overflowing_growth(const Node& node, const InputFacts& inputs) {
  if (node.op != "Pad" && node.op != "Tile") return;
  const std::optional<Tensor> given = second_input(inputs);
  const Shape amounts = given ? given->to_integers() : node.integers("pads");
  for (std::int64_t axis = 0; axis < std::ssize(amounts); ++axis) {
    const std::int64_t amount = std::max(amounts[axis], -INT64_MAX);
    const Type* tiled = node.op == "Tile" && given ? inputs.type(0) : nullptr;
    const std::int64_t extent = tiled != nullptr ? tiled->extent(axis).value_or(1) : 1;
    if (!element_count(std::array{std::abs(amount), extent})) {
      throw Error::refusal(fmt::format("its size overflows: it is given {}", amounts[axis]));
    }
  }
}

}  // namespace

void reject_malformed(const Node& node, const InputFacts& inputs) {
  for (const auto& [name, attribute] : node.attributes) {
    if (const auto* value = std::get_if<std::int64_t>(&attribute))
      require_in_range(node.op, name, *value);
  }
  reject_long_shape(node, inputs);
  reject_overflowing_growth(node, inputs);
  if (node.op == "Einsum" && has_stray_dot(node.text("equation", ""))) {
    throw Error::refusal("its equation has a dot that is not part of an ellipsis");
  }
  if (node.op == "OneHot") {
    const std::optional<Tensor> depth = second_input(inputs);
    if (depth && depth->size() != 1) throw Error::refusal("its depth must be one number");
  }
  if (node.op == "SplitToSequence") {
    const std::optional<Tensor> split = second_input(inputs);
    if (split && split->rank() == 0 && split->to_integers()[0] < 1)
      throw Error::refusal("its split must be at least 1");
  }
}

}  // namespace opfit
