#include "partition/pieces/crossings.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "core/base/error.h"

namespace opfit {
namespace {

// The earliest value that `value` comes from through untyped ones alone.
ValueId first_untyped(const Analysis& analysis, ValueId value) {
  const Graph& graph = analysis.graph();
  while (graph.value(value).producer != kAbsent) {
    const std::vector<ValueId> reads = graph.node(graph.value(value).producer).reads();
    const auto untyped =
        std::ranges::find_if(reads, [&](ValueId read) { return !analysis.type(read).is_known(); });
    if (untyped == reads.end()) break;
    value = *untyped;
  }
  return value;
}

void require_type(const Analysis& analysis, ValueId input) {
  if (analysis.type(input).is_known()) return;
  const Graph& graph = analysis.graph();
  const Value& cause = graph.value(first_untyped(analysis, input));
  const std::string what = fmt::format(
      "a piece would take '{}' as an input, but its type is unknown", graph.value(input).name);
  if (cause.producer == kAbsent)
    throw Error(what, "", fmt::format("Declare the type of the model's input '{}'.", cause.name));
  const Fault* fault = analysis.fault(cause.producer);
  const bool is_invalid = fault != nullptr && fault->kind != Fault::Kind::kUnknownOperator;
  throw Error(what, describe(graph.node(cause.producer)),
              is_invalid ? "This node is invalid; `opfit inspect` says why."
                         : fmt::format("opfit cannot tell what this node gives. Add '{}' to the "
                                       "model's value_info, with its type and shape.",
                                       cause.name));
}

void require_utf8_name(const Value& value) {
  // The conversion drops what is invalid.
  if (boost::locale::conv::utf_to_utf<char>(value.name) == value.name) return;
  throw Error(fmt::format("the name of the tensor '{}' is not UTF-8, so plan.json cannot hold it",
                          value.name),
              "", "Rename the tensor, or export the model again.");
}

}  // namespace

void require_describable_crossings(const Layers& layers, std::span<const Boundary> boundaries) {
  const Graph& graph = layers.graph();
  for (const ValueId input : graph.inputs()) require_utf8_name(graph.value(input));
  for (const Boundary& boundary : boundaries) {
    for (const ValueId input : boundary.inputs) require_type(layers.analysis(), input);
    for (const ValueId output : boundary.outputs) require_utf8_name(graph.value(output));
  }
}

}  // namespace opfit
