#include "advice/compare/input_spans.h"

#include <algorithm>
#include <optional>

#include "advice/compare/matching.h"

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

void narrow_to_formats(std::vector<InputSpan>& spans, const Graph& reference, const Graph& graph) {
  const Analysis analysis = analyse(graph);
  const Layers layers(analysis);
  const Signals signals(layers);
  const std::vector<std::size_t> pairs =
      pair_ends(reference, reference.inputs(), graph, graph.inputs());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::optional<ops::Format> format = first_format(signals, graph.inputs()[index]);
    if (format && pairs[index] != kAbsent) narrow_to(spans[pairs[index]], *format);
  }
}

}  // namespace

std::vector<InputSpan> input_spans(const Graph& reference, const Graph& model) {
  std::vector<InputSpan> spans(reference.inputs().size(), kWidestSpan);
  narrow_to_formats(spans, reference, reference);
  if (&model != &reference) narrow_to_formats(spans, reference, model);
  return spans;
}

}  // namespace opfit
