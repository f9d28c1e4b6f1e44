#include "transform/fix/interface.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/edit.h"
#include "partition/pieces/excerpts.h"

namespace opfit::rewrites {
namespace {

// What the file declares stands, but for the extents that inference knows.
NamedType output_port(const Analysis& analysis, ValueId value) {
  const Value& output = analysis.graph().value(value);
  Type type = analysis.type(value);
  if (output.declared.element != DType::kUnknown) type.element = output.declared.element;
  if (!type.dims && output.declared.dims) type.dims = Dims(output.declared.dims->size());
  return {output.name, type};
}

}  // namespace

std::optional<Graph> with_sizes(const Graph& graph, InputSizes sizes) {
  // A result has lost its symbols, and the flags that made it must still do for it.
  if (std::ranges::all_of(graph.inputs(),
                          [&](ValueId input) { return graph.value(input).declared.is_static(); }))
    sizes.dims.clear();
  if (sizes.shapes.empty() && sizes.dims.empty()) return std::nullopt;
  return with_sizes_of(analyse(graph, sizes));
}

std::optional<Graph> with_sizes_of(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  const auto is_as_declared = [&](ValueId input) {
    return analysis.type(input) == graph.value(input).declared;
  };
  if (std::ranges::all_of(graph.inputs(), is_as_declared)) return std::nullopt;
  Edit edit;
  for (const ValueId input : graph.inputs())
    edit.inputs.push_back({graph.value(input).name, analysis.type(input)});
  for (const ValueId output : graph.outputs())
    edit.outputs.push_back(output_port(analysis, output));
  // A TFLite file states the shape of every tensor.
  for (ValueId id = 0; id < graph.values().size() && graph.format() == FileFormat::kTflite; ++id) {
    const Value& value = graph.value(id);
    if (value.producer != kAbsent && analysis.type(id).is_static())
      edit.tensors.push_back(
          {.name = value.name, .declared = analysis.type(id), .quantization = value.quantization});
  }
  return edited(graph, edit);
}

Graph cut_at(const Analysis& analysis, const std::vector<std::string>& outputs) {
  const Graph& graph = analysis.graph();
  Edit edit;
  for (const std::string& name : outputs) {
    const ValueId value = graph.find_value(name);
    if (value == kAbsent) {
      std::vector<std::string_view> names;
      for (const Value& known : graph.values()) {
        if (known.producer != kAbsent) names.emplace_back(known.name);
      }
      throw Error(
          fmt::format("--outputs names '{}', and the model has no such tensor", name), "",
          did_you_mean(name, names) + " `opfit inspect --format json` lists each node's outputs.");
    }
    if (std::ranges::count(edit.outputs, name, &NamedType::name) == 0)
      edit.outputs.push_back(output_port(analysis, value));
  }
  return edited(graph, edit);
}

Graph with_constants_folded(const Layers& layers) {
  const Graph& graph = layers.graph();
  // Its runtimes do that as they load it, and float16 weights would double in size.
  if (graph.format() == FileFormat::kTflite) return graph;
  Piece whole;
  for (LayerId id = 0; id < layers.size(); ++id) whole.layers.push_back(id);
  Excerpt excerpt = Excerpter(layers).excerpt(
      whole, {.outputs = {graph.outputs().begin(), graph.outputs().end()}});
  Edit edit;
  for (auto& [value, tensor] : excerpt.computed)
    edit.constants.emplace_back(graph.value(value).name, std::move(tensor));
  return edited(graph, edit);
}

}  // namespace opfit::rewrites
