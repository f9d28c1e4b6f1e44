#include "partition/pieces/write_pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "core/analysis/bytes.h"
#include "core/base/error.h"
#include "core/base/transformed.h"
#include "partition/pieces/excerpts.h"
#include "partition/pieces/piece_state.h"
#include "partition/pieces/plan_folder.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_of(const Graph& graph, std::span<const ValueId> values) {
  return transformed(values, [&](ValueId value) { return graph.value(value).name; });
}

PlanFile::Port port(const Layers& layers, ValueId value) {
  const Analysis& analysis = layers.analysis();
  PlanFile::Port result{layers.graph().value(value).name, analysis.type(value)};
  const std::optional<StatedFormat> format = as_held(layers, value).quantization;
  if (!format) return result;
  const std::vector<double> none;
  result.scale = format->scales(analysis, kMostFoldedElements).value_or(none);
  const std::vector<double> zeros =
      format->zero_points(analysis, kMostFoldedElements).value_or(none);
  result.zero_point = Tensor::of({std::ssize(zeros)}, zeros).to_integers();
  return result;
}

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

// Each tensor that passes between pieces needs a type, as ONNX asks of an input, and each that
// plan.json lists a name that JSON can hold.
void require_describable_crossings(const Layers& layers, std::span<const Boundary> boundaries) {
  const Graph& graph = layers.graph();
  for (const ValueId input : graph.inputs()) require_utf8_name(graph.value(input));
  for (const Boundary& boundary : boundaries) {
    for (const ValueId input : boundary.inputs) require_type(layers.analysis(), input);
    for (const ValueId output : boundary.outputs) require_utf8_name(graph.value(output));
  }
}

bool needs_data_file(std::size_t model_bytes, const Excerpt& excerpt) {
  for (const auto& [id, tensor] : excerpt.computed) model_bytes += tensor.bytes().size();
  return model_bytes > kMostBytesInOneFile;
}

}  // namespace

PlanFile write_pieces(JobFiles& files, const fs::path& folder, const Layers& layers,
                      const Plan& plan, PlanFile heading) {
  const Graph& graph = layers.graph();
  PlanFile file = std::move(heading);
  file.inputs = names_of(graph, graph.inputs());
  file.outputs = names_of(graph, graph.outputs());
  for (const ValueId input : graph.inputs()) file.tensors.push_back(port(layers, input));

  const PieceState state(layers, plan);
  const std::vector<Boundary> ends = state.without_handles(boundaries(layers, plan));
  file.shared_variables = state.shared_variables();
  require_describable_crossings(layers, ends);
  PlanFolder output(files, folder);
  const Excerpter excerpter(layers);
  const std::size_t model_bytes = file_bytes(graph);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const Piece& piece = plan.pieces()[index];
    const std::string name = piece_file_name(index, piece.on_target, graph.format());
    Excerpt excerpt = excerpter.excerpt(piece, ends[index]);
    state.complete(index, excerpt);
    excerpt.name = fs::path(name).stem();
    DataFile data(name);
    output.add(name, [&](std::ostream& out) {
      write_model(out, graph, excerpt, needs_data_file(model_bytes, excerpt) ? &data : nullptr);
    });
    if (!data.empty()) output.add(data.name(), [&](std::ostream& out) { data.write(out); });
    file.subgraphs.push_back({piece.on_target, name, names_of(graph, ends[index].inputs),
                              names_of(graph, ends[index].outputs),
                              data.empty() ? "" : data.name()});
    for (const ValueId value : ends[index].outputs) file.tensors.push_back(port(layers, value));
  }
  output.commit(file);
  return file;
}

}  // namespace opfit
