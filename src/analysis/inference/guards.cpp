#include "analysis/inference/guards.h"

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
});

bool has_stray_dot(std::string_view equation) {
  for (std::size_t at = 0; (at = equation.find('.', at)) != std::string_view::npos; at += 3) {
    if (equation.substr(at, 3) != "...") return true;
  }
  return false;
}

std::optional<Tensor> second_input(const InputFacts& inputs) {
  return inputs.size() > 1 ? inputs.constant(1) : std::nullopt;
}

}  // namespace

void reject_malformed(const Node& node, const InputFacts& inputs) {
  for (const auto& [op, attribute, least, most] : kRanges) {
    const std::int64_t value = node.op == op ? node.integer(attribute, least) : least;
    if (value < least || value > most) {
      throw Error(
          fmt::format("{} is {}, but must be from {} to {}", attribute, value, least, most));
    }
  }
  if (node.op == "Einsum" && has_stray_dot(node.text("equation", ""))) {
    throw Error("its equation has a dot that is not part of an ellipsis");
  }
  if (node.op == "OneHot") {
    const std::optional<Tensor> depth = second_input(inputs);
    if (depth && depth->size() != 1) throw Error("its depth must be one number");
  }
  if (node.op == "SplitToSequence") {
    const std::optional<Tensor> split = second_input(inputs);
    if (split && split->rank() == 0 && split->to_integers()[0] < 1)
      throw Error("its split must be at least 1");
  }
}

}  // namespace opfit
