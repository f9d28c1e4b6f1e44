#include "core/analysis/inference/ranks.h"

#include <algorithm>

#include "core/analysis/inference/input_facts.h"
#include "core/base/text.h"
#include "core/model/limits.h"

namespace opfit {
namespace {

using Rank = std::optional<std::int64_t>;

Rank rank_at(const InputFacts& inputs, std::size_t index) {
  const Dims* dims = dims_of(inputs, index);
  return dims != nullptr ? Rank(std::ssize(*dims)) : std::nullopt;
}

Rank length_at(const InputFacts& inputs, std::size_t index) {
  return type_at(inputs, index).elements();
}

Rank plus(Rank one, Rank other, std::int64_t times = 1) {
  return one && other ? Rank(*one + (times * *other)) : std::nullopt;
}

Rank first_known(Rank one, Rank other) { return one ? one : other; }

bool is_reduction(std::string_view op) { return op.starts_with("Reduce"); }

Rank reduced_rank(const Node& node, const InputFacts& inputs) {
  if (node.integer("keepdims", 1) != 0) return rank_at(inputs, 0);
  const Rank axes = has_input(inputs, 1) ? length_at(inputs, 1) : std::ssize(node.integers("axes"));
  if (axes == 0 && node.integer("noop_with_empty_axes", 0) == 0) return 0;
  return plus(rank_at(inputs, 0), axes, -1);
}

// An operand has one element for each axis, or for each that it adds or removes.
Rank rank_by_length(std::string_view op, const Node& node, const InputFacts& inputs) {
  const Rank data = rank_at(inputs, 0);
  const Rank length = length_at(inputs, 1);
  if (op == "Reshape") return length;
  if (op == "ConstantOfShape") return length_at(inputs, 0);
  if (op == "Unsqueeze") return plus(data, length);
  // No axes at all mean every extent of 1.
  if (op == "Squeeze") return length == 0 ? std::nullopt : plus(data, length, -1);
  if (op == "Expand") return data && length ? std::max(data, length) : std::nullopt;
  if (op == "Tile") return first_known(data, length);
  if (op == "Col2Im") return plus(2, length);
  if (op == "AffineGrid") return length;
  if (op == "Pad") {
    const bool pads_all_axes = length && !has_input(inputs, 3);
    return first_known(data, pads_all_axes ? Rank(*length / 2) : std::nullopt);
  }
  if (op == "Resize" && node.attribute("axes") == nullptr && has_input(inputs, 3)) {
    return first_known(data, length_at(inputs, 3));
  }
  return std::nullopt;
}

Rank fixed_rank(std::string_view op, std::size_t output) {
  if (op == "Size" || op == "SequenceLength") return 0;
  if (is_one_of(op, {"Range", "Shape"}) || op.ends_with("Window")) return 1;
  if (is_one_of(op, {"Flatten", "Gemm", "NonZero", "NonMaxSuppression", "MelWeightMatrix",
                     "EyeLike", "Multinomial"}))
    return 2;
  if (is_one_of(op, {"STFT", "DepthToSpace", "SpaceToDepth", "RoiAlign", "MaxRoiPool"})) return 4;
  if (is_one_of(op, {"RNN", "GRU", "LSTM"})) return output == 0 ? 4 : 3;
  if (op == "Unique" && output > 0) return 1;
  if (op == "DynamicQuantizeLinear" && output > 0) return 0;
  return std::nullopt;
}

// Operands that must have one rank give it, whichever of them is known.
Rank shared_rank(const InputFacts& inputs, std::size_t count) {
  Rank rank;
  for (std::size_t index = 0; index < count && !rank; ++index) rank = rank_at(inputs, index);
  return rank;
}

Rank settled_rank(std::string_view op, const Node& node, const InputFacts& inputs,
                  std::size_t output) {
  if (const Rank rank = first_known(fixed_rank(op, output), rank_by_length(op, node, inputs)))
    return rank;
  const Rank data = rank_at(inputs, 0);
  if (is_reduction(op)) return reduced_rank(node, inputs);
  if (op == "OneHot") return plus(data, 1);
  if (op == "Concat") return shared_rank(inputs, inputs.size());
  if (is_one_of(op, {"GatherElements", "ScatterElements", "GridSample", "MaxUnpool", "DeformConv"}))
    return shared_rank(inputs, 2);
  if (op == "Compress" || op == "Unique") return node.attribute("axis") != nullptr ? data : 1;
  if (op == "Transpose" && !node.integers("perm").empty()) return std::ssize(node.integers("perm"));
  if (op == "Attention") return output == 0 ? data : 4;
  const bool keeps_rank =
      is_one_of(op, {"Slice", "Split", "TopK", "Resize", "Upsample", "CenterCropPad", "DFT"});
  return keeps_rank ? data : std::nullopt;
}

// Whatever is reduced, an extent of 1 stays; whatever it is expanded to, a larger one does.
void keep_sure_extents(std::string_view op, const Node& node, const Dims& input, Dims& output) {
  const bool keeps_ones = is_reduction(op) && node.integer("keepdims", 1) != 0;
  if ((!keeps_ones && op != "Expand") || input.size() > output.size()) return;
  std::ranges::transform(input, output.end() - std::ssize(input), [&](const Dim& dim) {
    return dim.size && (dim.size == 1) == keeps_ones ? dim : Dim{};
  });
}

}  // namespace

void complete_ranks(std::string_view op, const Node& node, const InputFacts& inputs,
                    std::vector<Type>& outputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    Type& output = outputs[index];
    if (output.dims || !output.container.empty()) continue;
    const Rank rank = settled_rank(op, node, inputs, index);
    if (!rank || *rank < 0 || *rank > kHighestRank) continue;
    output.dims.emplace(*rank);
    if (const Dims* input = dims_of(inputs, 0)) keep_sure_extents(op, node, *input, *output.dims);
  }
}

}  // namespace opfit
