#include <algorithm>
#include <array>

#include "advice/rewrites/affine.h"
#include "advice/rewrites/epilogue.h"
#include "advice/rewrites/finders.h"

namespace opfit::rewrites {
namespace {

bool has_format_of(const Subject& subject, ValueId one, ValueId other) {
  const Node* ours = subject.converter_of(one);
  const Node* theirs = subject.converter_of(other);
  if (ours == nullptr || theirs == nullptr) return false;
  const auto parameter = [&](const Node& node, std::size_t at) {
    const auto tensor = node.input(at) == kAbsent
                            ? std::nullopt
                            : subject.analysis().constants().find(node.input(at), 1);
    return tensor ? std::pair{tensor->type(), tensor->to_doubles()}
                  : std::pair{DType::kUnknown, std::vector<double>{}};
  };
  return parameter(*ours, 1) == parameter(*theirs, 1) &&
         parameter(*ours, 2) == parameter(*theirs, 2) &&
         ops::fixed_point_attribute(*ours, "pos") == ops::fixed_point_attribute(*theirs, "pos");
}

}  // namespace

Found hard_sigmoid_slope(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  static const query::Pattern kUnitClip = query::parse_pattern("Clip[bounds == [0, 1]]", {});
  const bool is_clip = subject.match(kUnitClip, id).has_value();
  if (!(is_clip || node.is("HardSigmoid")) || !subject.is_real(node.input(0))) return {};
  const Affine affine =
      is_clip ? Affine{{6}, {-3}}
              : Affine{{6.0 * node.real("alpha", 0.2F)}, {(6.0 * node.real("beta", 0.5F)) - 3}};
  return Site{
      node.output(0), {id}, kAffineForms - 1, [&node, affine](Draft& draft, std::size_t variant) {
        const Name x = write_affine(draft, node.input(0), affine, static_cast<AffineForm>(variant));
        draft.define(node.output(0), draft.hard_sigmoid(x));
      }};
}

Found sloped_relu(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  const bool is_leaky = node.is("LeakyRelu");
  if (!is_leaky && !node.is("PRelu")) return {};
  // One that lacks only a neighbour to fuse with is better given one.
  const OperatorSupport& support = subject.assessment().target.support(node.op);
  if (support.runs == Runs::kFused && subject.broken_rules(id) == std::vector{&support.refusal})
    return {};
  const auto slopes =
      is_leaky ? std::vector<double>{node.real("alpha", 0.01F)} : subject.reals(node.input(1));
  if (!slopes || slopes->empty()) return {};
  const bool is_uniform = std::ranges::count(*slopes, slopes->front()) == std::ssize(*slopes);
  return Site{
      node.output(0),
      {id},
      2,
      [&subject, &node, is_leaky, is_uniform, slopes = *slopes](Draft& draft, std::size_t variant) {
        const ValueId x = node.input(0);
        if (variant == 1 && subject.is_real(x)) {
          draft.define(
              node.output(0),
              sloped_from_relu(draft, x, is_leaky ? Shape{} : *subject.type(node.input(1)).shape(),
                               slopes));
        } else if (variant == 0 && is_uniform && slopes[0] == 0) {
          draft.define(node.output(0), draft.node("Relu", {subject.name(x)}));
        } else if (variant == 0 && is_uniform && !is_leaky) {
          draft.define(node.output(0), draft.node("LeakyRelu", {subject.name(x)},
                                                  {{"alpha", static_cast<float>(slopes[0])}}));
        }
      }};
}

Found activation_after_concat(const Subject& subject, LayerId id) {
  const Node& concat = subject.layers().node(id);
  if (!concat.is("Concat")) return {};
  Epilogue epilogue = epilogue_of(subject, concat.output(0));
  const auto is_sized_part = [&](ValueId input) {
    return !subject.is_constant(input) && subject.type(input).is_static();
  };
  if (epilogue.nodes.empty() || !std::ranges::all_of(concat.inputs, is_sized_part)) return {};
  const std::vector<LayerId> covered = layers_of(subject, id, epilogue);
  // Rounding a part to the format that it has would only come between it and the activation.
  if (std::ranges::all_of(concat.inputs, [&](ValueId input) {
        return has_format_of(subject, input, concat.output(0));
      })) {
    while (ops::is_conversion(*epilogue.nodes[0])) epilogue.nodes.erase(epilogue.nodes.begin());
  }
  return Site{epilogue.result(), covered, 1,
              [&subject, &concat, epilogue](Draft& draft, std::size_t) {
                const std::int64_t rank = std::ssize(*subject.type(concat.output(0)).dims);
                const std::int64_t axis = (concat.integer("axis", 1) + rank) % rank;
                std::vector<Name> parts;
                Range range;
                for (const ValueId input : concat.inputs) {
                  range = {range.end, range.end + *subject.type(input).extent(axis)};
                  parts.push_back(apply_to_part(draft, epilogue, subject.name(input), axis, range));
                }
                draft.define(epilogue.result(), draft.copy(concat, parts)[0]);
              }};
}

Found lone_activation(const Subject& subject, LayerId id) {
  using enum AffineForm;
  static constexpr auto kCarriers = std::to_array({kDepthwiseConv, kBatchNorm, kDenseConv});
  const Node& node = subject.layers().node(id);
  if (!is_activation(node) || subject.assessment().target.support(node.op).runs != Runs::kFused ||
      !subject.is_real(node.input(0)))
    return {};
  return Site{node.output(0), {id}, kCarriers.size(), [&node](Draft& draft, std::size_t variant) {
                std::vector<Name> inputs = draft.inputs_of(node);
                inputs[0] = write_affine(draft, node.input(0), {}, kCarriers[variant]);
                draft.define(node.output(0), draft.copy(node, std::move(inputs))[0]);
              }};
}

}  // namespace opfit::rewrites
