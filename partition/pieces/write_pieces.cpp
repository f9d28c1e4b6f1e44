#include "partition/pieces/write_pieces.h"

#include "core/analysis/bytes.h"
#include "partition/pieces/crossings.h"
#include "partition/pieces/excerpts.h"
#include "partition/pieces/plan_folder.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_of(const Graph& graph, std::span<const ValueId> values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const ValueId value : values) names.push_back(graph.value(value).name);
  return names;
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

  const std::vector<Boundary> ends = boundaries(layers, plan);
  require_describable_crossings(layers, ends);
  PlanFolder output(files, folder);
  const Excerpter excerpter(layers);
  const std::size_t model_bytes = file_bytes(graph);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const Piece& piece = plan.pieces()[index];
    const std::string name = piece_file_name(index, piece.on_target);
    Excerpt excerpt = excerpter.excerpt(piece, ends[index]);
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
