#include "partition/memory/lasting.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/model/tflite/operators.h"

namespace opfit {
namespace {

// The constant that `value` only rearranges or widens, or kAbsent.
ValueId unpacked_from(const Analysis& analysis, ValueId value) {
  const NodeId producer = analysis.graph().value(value).producer;
  if (producer == kAbsent || !analysis.traits(producer).keeps_values()) return kAbsent;
  const ValueId source = analysis.graph().node(producer).input(0);
  if (!analysis.constants().contains(source)) return kAbsent;
  const Type& from = analysis.type(source);
  const Type& to = analysis.type(value);
  return from.elements() == to.elements() && bit_width(from.element) <= bit_width(to.element)
             ? source
             : kAbsent;
}

}  // namespace

bool LastingMemory::is_new(const Graph& graph, ValueId value) {
  // What a body captures is counted around it.
  if (!graph.captures().empty() && entered_.insert(&graph).second) {
    for (const Capture& capture : graph.captures()) seen_.insert(&graph.value(capture.inner));
  }
  return seen_.insert(&graph.value(value)).second;
}

void LastingMemory::add_constant(std::optional<double> bytes) {
  constants_ += bytes.value_or(0);
  if (!bytes) ++unsized_constants_;
}

// An ONNX model is compiled, so what it computes from constants is stored ready.
void LastingMemory::add_folded(const Layers& layers, Operand constant, ops::OperandRole role,
                               const Widths& widths) {
  if (!layers.analysis().constants().contains(constant.value)) return;
  while (is_new(layers.graph(), constant.value)) {
    const ValueId source = unpacked_from(layers.analysis(), constant.value);
    if (source == kAbsent) return add_constant(constant_bytes(layers, constant, role, widths));
    constant.value = source;
  }
}

// A TFLite model is used where it lies, and its tensors may share a buffer of the file.
void LastingMemory::add_with_sources(const Layers& layers, ValueId constant) {
  const Graph& graph = layers.graph();
  for (std::vector<ValueId> pending{constant}; !pending.empty();) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (!layers.analysis().constants().contains(id) || !is_new(graph, id)) continue;
    const Value& value = graph.value(id);
    if (value.stored) {
      if (file_buffers_.insert(value.stored->mapped.data()).second)
        add_constant(constant_bytes(layers, {id}, ops::kData, {}));
    } else if (value.producer != kAbsent) {
      std::ranges::copy(graph.node(value.producer).inputs, std::back_inserter(pending));
    }
  }
}

void LastingMemory::add_state(const Layers& layers, const Node& node) {
  const Graph& graph = layers.graph();
  const auto size_of = [&](ValueId value) {
    return value == kAbsent ? 0 : activation_bytes(layers, value, {}).value_or(0);
  };
  for (const ValueId input : node.inputs) {
    if (input != kAbsent && graph.value(input).storage == Storage::kVariable &&
        is_new(graph, input))
      variables_ += size_of(input);
  }
  const bool assigns = tflite::is_builtin(node, "ASSIGN_VARIABLE");
  if ((!assigns && !tflite::is_builtin(node, "READ_VARIABLE")) || node.input(0) == kAbsent) return;
  const NodeId maker = graph.value(node.input(0)).producer;
  if (maker == kAbsent) return;
  const Node& handle = graph.node(maker);
  double& bytes = resources_[{handle.text("container", ""), handle.text("shared_name", "")}];
  bytes = std::max(bytes, size_of(assigns ? node.input(1) : node.output(0)));
}

void LastingMemory::add(const Layers& layers, LayerId id, const Widths& widths) {
  const Layer& layer = layers[id];
  const Node& node = layers.node(id);
  if (node.is_tflite()) {
    for (const ValueId input : node.inputs) add_with_sources(layers, input);
    return add_state(layers, node);
  }
  for (std::size_t index = 0; index < layer.inputs.size(); ++index)
    add_folded(layers, layer.inputs[index], layer.traits->roles[index], widths);
  for (const ValueId captured : node.captures) add_folded(layers, {captured}, ops::kData, widths);
}

double LastingMemory::state() const {
  double bytes = variables_;
  for (const auto& [name, size] : resources_) bytes += size;
  return bytes;
}

}  // namespace opfit
