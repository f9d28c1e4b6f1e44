#include "advice/compare/input_spans.h"

#include <algorithm>
#include <optional>

#include "advice/compare/matching.h"
#include "base/text.h"

namespace opfit {
namespace {

// About that of a normalised image.
constexpr InputSpan kWidestSpan{-2, 2};

std::optional<ops::Format> first_format(const Signals& signals, ValueId input) {
  const Analysis& analysis = signals.layers().analysis();
  for (const ValueId value : signals[signals.of(input)].values) {
    const std::optional<Quantization> stated = signals.quantization(value);
    if (!stated) continue;
    const auto is_one_number = [&](ValueId id) {
      return id == kAbsent ||
             (analysis.constants().contains(id) && analysis.type(id).elements() == 1);
    };
    if (!is_one_number(stated->scale) || !is_one_number(stated->zero_point)) break;
    return signals.format(value, {});
  }
  return std::nullopt;
}

void narrow_to(InputSpan& span, const ops::Format& format) {
  const auto real = [&](std::int64_t stored) {
    return static_cast<float>(static_cast<double>(stored - format.zero_point.to_integers()[0]) *
                              format.scale.to_doubles()[0]);
  };
  span.lowest = std::min(InputSpan().lowest, std::max(span.lowest, real(format.range.lowest)));
  span.highest = std::max(InputSpan().highest, std::min(span.highest, real(format.range.highest)));
}

bool minds_the_sign(const Layers& layers, ValueId input) {
  return std::ranges::any_of(layers.readers(input), [&](LayerId reader) {
    const Layer& layer = layers[reader];
    return is_one_of(layer.op, {"Abs", "Relu", "Clip", "Max", "Min", "Sign"}) ||
           (layer.op == "Cast" &&
            is_float(static_cast<DType>(layers.node(reader).integer("to", 0))));
  });
}

struct InputUse {
  InputSpan span = kWidestSpan;
  bool has_signs = false;
};

void add_uses(std::vector<InputUse>& uses, const Graph& reference, const Graph& graph) {
  const Analysis analysis = analyse(graph);
  const Layers layers(analysis);
  const Signals signals(layers);
  const std::vector<std::size_t> pairs =
      pair_ends(reference, reference.inputs(), graph, graph.inputs());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs[index] == kAbsent) continue;
    const ValueId input = graph.inputs()[index];
    InputUse& use = uses[pairs[index]];
    use.has_signs = use.has_signs || signals.is_real(input) || minds_the_sign(layers, input);
    if (const std::optional<ops::Format> format = first_format(signals, input))
      narrow_to(use.span, *format);
  }
}

}  // namespace

std::vector<InputSpan> input_spans(const Graph& reference, const Graph& model) {
  std::vector<InputUse> uses(reference.inputs().size());
  add_uses(uses, reference, reference);
  if (&model != &reference) add_uses(uses, reference, model);
  std::vector<InputSpan> spans;
  spans.reserve(uses.size());
  for (const InputUse& use : uses) spans.push_back(use.has_signs ? use.span : InputSpan());
  return spans;
}

}  // namespace opfit
