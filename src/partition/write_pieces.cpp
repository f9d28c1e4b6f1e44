#include "partition/write_pieces.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/error.h"
#include "base/output_files.h"
#include "partition/excerpts.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_of(const Graph& graph, std::span<const ValueId> values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const ValueId value : values) names.push_back(graph.value(value).name);
  return names;
}

std::optional<Quantization> format_of(const Layers& layers, ValueId value) {
  const LayerId producer = layers.producer(value);
  if (producer == kAbsent && layers.readers(value).empty()) return std::nullopt;
  const Layer& layer = layers[producer != kAbsent ? producer : layers.readers(value).front()];
  const std::vector<Operand>& operands = producer != kAbsent ? layer.outputs : layer.inputs;
  const auto found = std::ranges::find(operands, value, &Operand::value);
  return found == operands.end() ? std::nullopt : found->quantization;
}

PlanFile::Port port(const Layers& layers, ValueId value) {
  const Analysis& analysis = layers.analysis();
  PlanFile::Port result{layers.graph().value(value).name, analysis.type(value)};
  const std::optional<Quantization> format = format_of(layers, value);
  if (!format) return result;
  const auto parameter = [&](ValueId id) {
    const std::optional<Tensor> tensor = analysis.constants().find(id, kMostFoldedElements);
    return tensor && is_computable(tensor->type()) ? *tensor
                                                   : Tensor(DType::kInt64, {id == kAbsent ? 1 : 0});
  };
  result.scale = format->position ? std::vector{std::exp2(-static_cast<double>(*format->position))}
                                  : parameter(format->scale).to_doubles();
  result.zero_point = parameter(format->zero_point).to_integers();
  return result;
}

std::string piece_name(std::size_t index, bool on_target) {
  return fmt::format("{:02}_{}", index, on_target ? "target" : "fallback");
}

// Only files that an earlier plan lists, under the names that opfit gives, are ever removed.
std::set<std::string> earlier_pieces(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder / kPlanFileName, ignored)) return {};
  std::set<std::string> files;
  try {
    const PlanFile earlier = read_plan_file(folder / kPlanFileName);
    for (std::size_t index = 0; index < earlier.subgraphs.size(); ++index) {
      const PlanFile::Subgraph& subgraph = earlier.subgraphs[index];
      if (subgraph.file == piece_name(index, subgraph.on_target) + ".onnx")
        files.insert(subgraph.file);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("it would be overwritten, but {}", error.what()), error.where(),
                "Remove it, or choose another folder with -o.");
  }
  return files;
}

}  // namespace

PlanFile write_pieces(const fs::path& folder, const fs::path& model, const Layers& layers,
                      const Plan& plan, PlanFile heading) {
  const Graph& graph = layers.graph();
  PlanFile file = std::move(heading);
  file.inputs = names_of(graph, graph.inputs());
  file.outputs = names_of(graph, graph.outputs());
  for (const ValueId input : graph.inputs()) file.tensors.push_back(port(layers, input));

  std::set<std::string> stale = earlier_pieces(folder);
  std::error_code ignored;
  const auto is_the_model = [&](const std::string& name) {
    return fs::equivalent(folder / name, model, ignored);
  };
  OutputFolder output(folder);
  const Excerpter excerpter(layers);
  const std::vector<Boundary> ends = boundaries(layers, plan);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const Piece& piece = plan.pieces()[index];
    Excerpt excerpt = excerpter.excerpt(piece, ends[index]);
    excerpt.name = piece_name(index, piece.on_target);
    const std::string name = excerpt.name + ".onnx";
    if (is_the_model(name)) {
      throw Error("a piece would overwrite the model", model.string(),
                  "Choose another folder with -o.");
    }
    output.add(name, [&](std::ostream& out) { write_model(out, graph, excerpt); });
    stale.erase(name);
    file.subgraphs.push_back({piece.on_target, name, names_of(graph, ends[index].inputs),
                              names_of(graph, ends[index].outputs)});
    for (const ValueId value : ends[index].outputs) file.tensors.push_back(port(layers, value));
  }
  output.add(kPlanFileName, [&](std::ostream& out) { write_plan_file(out, file); });
  output.commit();
  for (const std::string& name : stale) {
    if (!is_the_model(name)) fs::remove(folder / name, ignored);
  }
  return file;
}

}  // namespace opfit
