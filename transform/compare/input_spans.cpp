#include "transform/compare/input_spans.h"

#include <algorithm>
#include <optional>

#include "core/analysis/model.h"
#include "core/base/attempt.h"
#include "core/ops/resampling.h"
#include "executor/executor.h"
#include "transform/compare/agreement.h"
#include "transform/compare/matching.h"

namespace opfit {
namespace {

// About that of a normalised image.
constexpr InputSpan kWidestSpan{-2, 2};
constexpr InputSpan kResizeFactors{1, 2};

std::optional<NumberFormat> first_format(const Signals& signals, ValueId input) {
  for (const ValueId value : signals[signals.of(input)].values) {
    const std::optional<StatedFormat> stated = signals.quantization(value);
    if (stated) return stated->read(signals.layers().analysis());
  }
  return std::nullopt;
}

void narrow_to(InputSpan& span, const NumberFormat& format) {
  const auto least = static_cast<float>(format.least());
  const auto most = static_cast<float>(format.most());
  span.lowest = std::min(InputSpan().lowest, std::max(span.lowest, least));
  span.highest = std::max(InputSpan().highest, std::min(span.highest, most));
}

bool minds_the_sign(const Layers& layers, ValueId input) {
  return std::ranges::any_of(layers.readers(input), [&](LayerId reader) {
    const Layer& layer = layers[reader];
    return layer.traits->has(ops::kMindsSign) ||
           (layer.op == "Cast" &&
            is_float(static_cast<DType>(layers.twin(reader).integer("to", 0))));
  });
}

bool scales_a_resize(const Layers& layers, ValueId input) {
  return std::ranges::any_of(layers.readers(input), [&](LayerId reader) {
    const std::vector<Operand>& operands = layers[reader].inputs;
    const std::size_t scales = ops::scales_input(layers.twin(reader));
    return layers[reader].op == "Resize" && scales < operands.size() &&
           operands[scales].value == input;
  });
}

struct InputUse {
  InputSpan span = kWidestSpan;
  bool has_signs = false;
};

void add_uses(std::vector<InputUse>& uses, const Graph& reference, const Graph& graph) {
  const Model model(graph);
  const Layers& layers = model.layers;
  const Signals signals(layers);
  const std::vector<std::size_t> pairs =
      pair_ends(reference, reference.inputs(), graph, graph.inputs());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs[index] == kAbsent) continue;
    const ValueId input = graph.inputs()[index];
    InputUse& use = uses[pairs[index]];
    use.has_signs = use.has_signs || signals.is_real(input) || minds_the_sign(layers, input);
    if (const std::optional<NumberFormat> format = first_format(signals, input);
        format && format->is_per_tensor())
      narrow_to(use.span, *format);
    if (scales_a_resize(layers, input)) use.span = kResizeFactors;
  }
}

bool gives_numbers(const Graph& graph, const std::vector<Tensor>& inputs, int threads) {
  const auto outputs = attempt([&] { return Executor(graph, inputs, threads).run(inputs); });
  return outputs.value && std::ranges::none_of(*outputs.value, has_nan);
}

// Sets as many of `spans` to `wanted` as `holds` allows. By halves, since each try runs a model.
void widen_spans(std::span<InputSpan> spans, std::span<const InputSpan> wanted,
                 const std::function<bool()>& holds) {
  if (std::ranges::equal(spans, wanted)) return;
  std::ranges::copy(wanted, spans.begin());
  if (holds()) return;
  std::ranges::fill(spans, InputSpan());
  if (spans.size() == 1) return;
  const std::size_t half = spans.size() / 2;
  widen_spans(spans.first(half), wanted.first(half), holds);
  widen_spans(spans.subspan(half), wanted.subspan(half), holds);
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

std::vector<InputSpan> defined_spans(const Graph& graph, const std::vector<InputSpan>& spans,
                                     const InputDraw& draw, int threads) {
  std::vector<InputSpan> defined(spans.size());
  const auto holds = [&] { return gives_numbers(graph, draw(defined), threads); };
  if (!holds()) return spans;
  widen_spans(defined, spans, holds);
  return defined;
}

}  // namespace opfit
