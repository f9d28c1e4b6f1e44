#include "core/analysis/inference/tflite.h"

#include <algorithm>

#include "core/base/attempt.h"
#include "core/model/tflite/operators.h"
#include "core/ops/call.h"
#include "core/ops/twin.h"
#include "core/ops/window.h"

namespace opfit {
namespace {

// Rules read a layer as its twin, so it has at least what every sound twin has.
void require_sound_twin(const Graph& graph, const ops::Signature& call) {
  const ops::Traits& plain = call.traits.plain();
  if (plain.is(ops::kControlFlow)) return;
  const Node twin = ops::twin_of(call);
  const bool takes_two = plain.is(ops::kConvolution) || plain.is(ops::kMatrixProduct) ||
                         (plain.is(ops::kArithmetic) && twin.op != "Sum");
  if (twin.outputs.empty()) ops::fail("it has no outputs");
  if (twin.input(0) == kAbsent || (takes_two && twin.input(1) == kAbsent))
    ops::fail("it lacks an input");
  if (!plain.has_window()) return;
  const std::size_t data =
      std::ranges::find(call.node.inputs, twin.input(0)) - call.node.inputs.begin();
  if (const Dims* input = call.dims(data)) {
    if (input->size() != twin.integers("strides").size() + 2)
      ops::fail("its input '{}' is {}, which has the wrong rank", graph.value(twin.input(0)).name,
                to_string(*input));
    ops::window_of(plain, twin, ops::to_channels_first(*input), nullptr);
  }
}

Inference by_own_rule(const ops::Signature& call) {
  if (call.traits.types != nullptr) return call.traits.types(call);
  return {};
}

bool has_inputs_as_stated(const Graph& graph, const ops::Signature& call) {
  for (std::size_t index = 0; index < call.node.inputs.size(); ++index) {
    const ValueId input = call.node.inputs[index];
    if (input != kAbsent && call.type(index).dims != graph.value(input).declared.dims) return false;
  }
  return true;
}

// A file may leave a shape out, or mark its axes as open. Otherwise compilers take its word.
void require_stated_sizes(const Graph& graph, const Node& node, const std::vector<Type>& results) {
  for (std::size_t index = 0; index < results.size(); ++index) {
    const Value& value = graph.value(node.outputs[index]);
    if (!results[index].is_static() || value.open_axes != 0 || value.declared.rank() < 1) continue;
    if (results[index].elements() != value.declared.elements())
      ops::fail("it gives {}, but the file says that '{}' is {}", to_string(*results[index].dims),
                value.name, to_string(*value.declared.dims));
  }
}

// What the file's shape is worth, where no rule gives one.
enum class Trust : std::uint8_t { kWhole, kClosedAxes, kRank };

Dims trusted_dims(const Value& value, Trust trust) {
  Dims dims = *value.declared.dims;
  for (std::size_t axis = 0; axis < dims.size() && trust != Trust::kWhole; ++axis) {
    if (trust == Trust::kRank || ((value.open_axes >> axis) & 1U) != 0) dims[axis] = {};
  }
  return dims;
}

void complete_from_file(Type& type, const Value& value, Trust trust) {
  type.element = value.declared.element;
  type.container = value.declared.container;
  if (!type.container.empty()) type.dims.reset();
  if (!value.declared.dims || type.is_static()) return;
  const Dims stated = trusted_dims(value, trust);
  if (!type.dims) type.dims = stated;
  for (std::size_t axis = 0; type.dims->size() == stated.size() && axis < stated.size(); ++axis) {
    if (!(*type.dims)[axis].size) (*type.dims)[axis] = stated[axis];
  }
}

}  // namespace

Inference infer_tflite(const Graph& graph, const ops::Signature& call, bool is_resized,
                       const BodyInference& infer, ReshapingBodies& reshaping) {
  const Node& node = call.node;
  const bool is_as_stated = has_inputs_as_stated(graph, call);
  const bool has_bodies = !node.bodies().empty();
  Inference result;
  const std::optional<Error> refusal = refusal_of([&] {
    result = has_bodies ? Inference{infer_tflite_bodies(node, call.inputs, infer, reshaping)}
                        : by_own_rule(call);
    if (is_as_stated && !is_resized && !has_bodies && node.domain != tflite::kCustom)
      require_stated_sizes(graph, node, result.outputs);
    if (call.traits.is(ops::kControlFlow) && !has_bodies) ops::fail("it names no subgraph");
    if (!result.fault && call.traits.has(ops::kStandsIn)) require_sound_twin(graph, call);
  });
  if (refusal) {
    result = {{},
              Fault{refusal->what(),
                    is_as_stated || !is_resized ? Fault::Kind::kInvalid : Fault::Kind::kShape}};
  } else if (call.traits.is(ops::kUnknown) && node.domain == tflite::kBuiltin &&
             !tflite::has_builtin(node.op)) {
    result.fault = Fault{full_operator(node), Fault::Kind::kUnknownOperator};
  }
  const bool has_rule = !result.outputs.empty();
  const bool is_settled = is_as_stated && (has_bodies || !call.traits.has(ops::kSizedByValues));
  result.outputs.resize(node.outputs.size());
  for (std::size_t index = 0; index < node.outputs.size(); ++index) {
    const Value& value = graph.value(node.outputs[index]);
    // Older files mark no axis as open, even where the data decide its size.
    const bool marks_open_axes = value.open_axes != 0 && !is_resized;
    const Trust trust = is_settled && !has_rule                          ? Trust::kWhole
                        : (is_settled && !has_bodies) || marks_open_axes ? Trust::kClosedAxes
                                                                         : Trust::kRank;
    complete_from_file(result.outputs[index], value, trust);
  }
  return result;
}

}  // namespace opfit
