// Activations, swapped for ones that are close to them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/model.h"
#include "core/model/load.h"
#include "transform/rewrites/finders.h"

namespace opfit::rewrites {
namespace {

const query::Pattern& silu_pattern() {
  static const query::Pattern kPattern =
      query::parse_pattern("(Mul(x, Sigmoid(x)) | Swish[attr.alpha == 1](x))", {});
  return kPattern;
}

// The usual slopes that the target takes as they are, behind a convolution.
std::vector<float> accepted_slopes(const Target& target) {
  std::vector<float> slopes{0.01F, 0.05F, 0.1F, 0.2F, 0.3F};
  for (int steps = 1; steps <= 128; ++steps) slopes.push_back(static_cast<float>(steps) / 256);
  std::string nodes;
  std::string outputs;
  for (std::size_t at = 0; at < slopes.size(); ++at) {
    nodes +=
        fmt::format("c{0} = Conv(x, w)  y{0} = LeakyRelu<alpha = {1:.9f}>(c{0})\n", at, slopes[at]);
    outputs += fmt::format("{}y{}", at > 0 ? ", " : "", at);
  }
  const Model probe(parse_model(fmt::format(
      R"(<ir_version: 8, opset_import: ["" : 17]> g (float[1,2,8,8] x) => ({}) <float[2,2,1,1] w = {{1, 0, 0, 1}}> {{ {} }})",
      outputs, nodes)));
  const Verdicts verdicts = judge(probe.layers, target);
  std::vector<bool> is_changed(probe.layers.size());
  for (const Finding& finding : verdicts.findings) {
    if (!finding.reason.rule->sets.empty()) is_changed[finding.layer] = true;
  }
  std::vector<float> accepted;
  for (std::size_t at = 0; at < slopes.size(); ++at) {
    const LayerId id = (2 * at) + 1;
    if (verdicts.refusals[id].empty() && !is_changed[id]) accepted.push_back(slopes[at]);
  }
  return accepted;
}

}  // namespace

Found silu(const Subject& subject, LayerId id) {
  const std::optional<query::Match> match = subject.match(silu_pattern(), id);
  if (!match) return {};
  const ValueId x = subject.tensor(silu_pattern(), *match, "x");
  const ValueId gate = subject.layers().node(match->members.front()).output(0);
  const ValueId result = subject.layers().node(id).output(0);
  // As the operator where the opset has it; as two; as the operator in a newer opset.
  const auto write = [x, gate, result](Draft& draft, std::size_t variant) {
    const Name& input = draft.subject().name(x);
    if (variant == 1)
      return draft.define(
          result, draft.node("Mul", {input, draft.held_like(draft.hard_sigmoid(input), gate)}));
    if ((variant == 0) != (opset_of(draft.subject().graph()) >= kHardSwishOpset)) return;
    draft.need_opset(kHardSwishOpset);
    draft.define(result, draft.node("HardSwish", {input}));
  };
  return Site{result, match->members, 3, write};
}

// A model's final scores are left alone: they cost little on a CPU, and their values matter most.
Found inner_sigmoid(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  if (!node.is("Sigmoid") || subject.is_in_tail(id)) return {};
  const ValueId result = subject.layers()[id].outputs[0].value;
  const std::span<const LayerId> readers = subject.layers().readers(result);
  if (readers.size() == 1 && subject.match(silu_pattern(), readers[0])) return {};
  return Site{node.output(0), {id}, 2, [&node](Draft& draft, std::size_t variant) {
                draft.define(node.output(0), draft.hard_sigmoid(draft.subject().name(node.input(0)),
                                                                variant == 0 ? 0.2F : 1.0F / 6));
              }};
}

Found leaky_relu_slope(const Subject& subject, LayerId id) {
  if (subject.layers()[id].op != "LeakyRelu") return {};
  const Node& node = subject.layers().node(id);
  return Site{
      node.output(0), {id}, 1, [&node](Draft& draft, std::size_t) {
        std::optional<std::vector<float>>& slopes = draft.subject().leaky_slopes;
        if (!slopes) slopes = accepted_slopes(draft.subject().assessment().target);
        if (slopes->empty()) return;
        const float nearest = std::ranges::min(
            *slopes, {}, [&](float slope) { return std::abs(slope - node.real("alpha", 0.01F)); });
        draft.define(node.output(0), draft.like(node, draft.inputs_of(node), {{"alpha", nearest}}));
      }};
}

}  // namespace opfit::rewrites
