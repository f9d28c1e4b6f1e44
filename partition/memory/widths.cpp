#include "partition/memory/widths.h"

#include "core/analysis/bytes.h"
#include "core/model/tflite/operators.h"
#include "inspector/number_types.h"

namespace opfit {
namespace {

using ops::Conversion;

bool converts(const Layer& layer, Conversion conversion) {
  return layer.traits->conversion == conversion && !layer.inputs.empty() && !layer.outputs.empty();
}

// The floats that a model takes or gives beside a conversion, which such tools take for integers.
bool is_quantized_end(const Layers& layers, const Layer& layer) {
  if (converts(layer, Conversion::kDequantize))
    return layer.inputs[0].converted && layers.is_graph_output(layer.outputs[0].value);
  return converts(layer, Conversion::kQuantize) && layer.outputs[0].converted &&
         layers.producer(layer.inputs[0].value) == kAbsent &&
         layers.readers(layer.inputs[0].value).size() == 1;
}

Operand as_quantizers_have_it(const Layers& layers, ValueId value) {
  Operand held = as_held(layers, value);
  if (held.quantization) return held;
  const LayerId producer = layers.producer(value);
  const std::span<const LayerId> readers = layers.readers(value);
  if (producer != kAbsent && is_quantized_end(layers, layers[producer])) {
    held.quantization = layers[producer].inputs[0].quantization;
  } else if (readers.size() == 1 && (closes_a_quantized_layer(layers, readers[0]) ||
                                     is_quantized_end(layers, layers[readers[0]]))) {
    held.quantization = layers[readers[0]].outputs[0].quantization;
  }
  return held;
}

}  // namespace

std::optional<double> activation_bytes(const Layers& layers, ValueId value, const Widths& widths) {
  if (layers.analysis().type(value).container == tflite::kResource) return 0;
  return bytes_of(layers,
                  widths.follows_quantizers ? as_quantizers_have_it(layers, value) : Operand{value},
                  widths.floats);
}

std::optional<double> constant_bytes(const Layers& layers, const Operand& stored,
                                     ops::OperandRole role, const Widths& widths) {
  const std::optional<StoredTensor>& tensor = layers.graph().value(stored.value).stored;
  const bool is_packed = tensor && (tensor->sparsity || tensor->type == DType::kString);
  if (is_packed && tensor->proto == nullptr) return tensor->mapped.size();
  // A quantizer gives a bias the type of the sums.
  const bool is_summed = role == ops::kBias && is_integer(widths.floats);
  return bytes_of(layers, widths.follows_quantizers ? stored : Operand{stored.value},
                  is_summed ? DType::kInt32 : widths.floats);
}

bool is_a_view(const Layers& layers, LayerId id, const Widths& widths) {
  const Layer& layer = layers[id];
  if (layer.inputs.empty() || layer.outputs.empty()) return false;
  return only_reshapes(*layer.traits) ||
         (widths.follows_quantizers && is_quantized_end(layers, layer));
}

}  // namespace opfit
