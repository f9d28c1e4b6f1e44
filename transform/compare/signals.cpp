#include "transform/compare/signals.h"

#include "core/base/text.h"

namespace opfit {
namespace {

bool can_be_folded(const Layer& layer) {
  return layer.reads.size() == 1 &&
         is_one_of(layer.op, {"Relu", "Clip", "BatchNormalization", "Add"});
}

}  // namespace

Signals::Signals(const Layers& layers)
    : layers_(layers), of_value_(layers.graph().values().size(), kAbsent) {
  for (const Layer& layer : layers) {
    for (const Operand& input : layer.inputs) add_format(input);
    for (const Operand& output : layer.outputs) add_format(output);
  }
  for (const ValueId input : layers.graph().inputs()) {
    of_value_[input] = signals_.size();
    signals_.push_back({.values = {input}});
  }
  for (LayerId id = 0; id < layers.size(); ++id) add_results(id);
  add_aliases();
  link_followers();
}

std::string_view Signals::op(SignalId id) const {
  if (signals_[id].layer == kAbsent) return {};
  return layers_[signals_[id].layer].op;
}

std::optional<StatedFormat> Signals::quantization(ValueId value) const {
  const auto found = formats_.find(value);
  return found == formats_.end() ? std::nullopt : std::optional(found->second);
}

bool Signals::is_real(ValueId value) const {
  return is_float(layers_.analysis().type(value).element) || is_quantized(value);
}

std::optional<NumberFormat> Signals::format(ValueId value, const Shape& shape) const {
  const auto found = formats_.find(value);
  if (found == formats_.end()) return {};
  return found->second.for_shape(layers_.analysis(), shape);
}

Tensor Signals::real_numbers(ValueId value, const Tensor& tensor) const {
  const std::optional<NumberFormat> stored_as = format(value, tensor.shape());
  return stored_as ? ops::dequantize({tensor, *stored_as}) : tensor;
}

void Signals::add_format(const Operand& operand) {
  const Analysis& analysis = layers_.analysis();
  if (!operand.quantization || !is_integer(analysis.type(operand.value).element)) return;
  // A neighbour's scale for each channel need not lie along the same axis here.
  const ValueId scale = operand.quantization->scale;
  if (operand.converted || scale == kAbsent || analysis.type(scale).elements() == 1)
    formats_.emplace(operand.value, *operand.quantization);
}

bool Signals::only_converts(const Layer& layer) const {
  if (layer.reads.size() != 1 || layer.outputs.size() != 1 || layer.outputs[0].value == kAbsent)
    return false;
  if (layer.op == "Identity") return true;
  return (layer.traits->is(ops::kConversion) || layer.traits->is(ops::kCast)) &&
         layer.inputs[0].value == layer.reads[0] && is_real(layer.reads[0]) &&
         is_real(layer.outputs[0].value);
}

void Signals::add_results(LayerId id) {
  const Layer& layer = layers_[id];
  const bool converts = only_converts(layer);
  std::vector<SignalId> sources;
  for (const Operand& input : layer.inputs) {
    if (input.value != kAbsent && of(input.value) != kAbsent) sources.push_back(of(input.value));
  }
  for (std::size_t result = 0; result < layer.outputs.size(); ++result) {
    const ValueId value = layer.outputs[result].value;
    if (value == kAbsent) continue;
    if (!converts) signals_.push_back({.layer = id, .result = result, .sources = sources});
    const SignalId signal = converts ? of(layer.reads[0]) : signals_.size() - 1;
    signals_[signal].values.push_back(value);
    of_value_[value] = of_value_[layers_.node(id).output(result)] = signal;
  }
}

// What layers convert within themselves has names too.
void Signals::add_aliases() {
  for (const Node& node : layers_.graph().nodes()) {
    const bool converts = ops::is_conversion(node) || node.is("Identity");
    if (!converts || node.input(0) == kAbsent || node.output(0) == kAbsent) continue;
    if (of(node.output(0)) == kAbsent) of_value_[node.output(0)] = of(node.input(0));
  }
}

void Signals::link_followers() {
  std::vector<int> uses(signals_.size());
  for (const Signal& signal : signals_) {
    for (const SignalId source : signal.sources) ++uses[source];
  }
  for (const ValueId output : layers_.graph().outputs()) {
    if (of(output) != kAbsent) ++uses[of(output)];
  }
  for (SignalId id = 0; id < signals_.size(); ++id) {
    Signal& signal = signals_[id];
    if (signal.sources.size() != 1 || !can_be_folded(layers_[signal.layer])) continue;
    const SignalId source = signal.sources[0];
    if (uses[source] != 1) continue;
    signal.leader = source;
    signals_[source].follower = id;
  }
}

}  // namespace opfit
