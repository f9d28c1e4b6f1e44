#include <algorithm>

#include "core/analysis/components.h"
#include "core/base/text.h"
#include "inspector/builtin_rules.h"
#include "inspector/quantization_findings.h"

namespace opfit {
namespace {

constexpr std::size_t kMostNamedOperators = 6;

class IslandFinder {
 public:
  explicit IslandFinder(const Layers& layers) : layers_(layers), is_float_(layers.size()) {
    for (LayerId id = 0; id < layers.size(); ++id)
      has_integer_operators_ = has_integer_operators_ || is_integer_operator(id);
    for (LayerId id = 0; id < layers.size(); ++id) is_float_[id] = computes_in_float(id);
  }

  std::vector<Finding> run() const {
    std::vector<Finding> findings;
    const auto is_float = [&](LayerId id) -> bool { return is_float_[id]; };
    const auto shares_floats = [&](LayerId producer, LayerId /*reader*/) {
      return std::ranges::none_of(layers_[producer].outputs, &Operand::converted);
    };
    for (const std::vector<LayerId>& island : connected_layers(layers_, is_float, shares_floats)) {
      if (std::ranges::all_of(island,
                              [&](LayerId id) { return layers_[id].traits->is(ops::kMovement); }) ||
          std::ranges::none_of(island, [&](LayerId id) { return is_fed_by_quantized(id); }) ||
          std::ranges::none_of(island, [&](LayerId id) { return feeds_quantized(id); })) {
        continue;
      }
      findings.push_back(
          {Severity::kWarning,
           island.front(),
           {.rule = &builtin_rule("quant.float-island"),
            .shortfall = {.seen = counted(island.size(), "layer") + ", " +
                                  operators_of(layers_, island, kMostNamedOperators)},
            .tensor = layers_[island.front()].reads.front()}});
    }
    return findings;
  }

 private:
  bool is_integer_operator(LayerId id) const {
    return layers_.analysis().traits(layers_[id].node).form != nullptr;
  }
  bool is_conversion(LayerId id) const { return layers_[id].traits->is(ops::kConversion); }

  bool holds_floats(const Operand& operand) const {
    return operand.value != kAbsent && !operand.quantization &&
           is_float(layers_.analysis().type(operand.value).element);
  }

  // Some quantizers put the QuantizeLinear only behind the activation that a runtime fuses.
  bool finishes_a_quantized_layer(const Layer& layer) const {
    const LayerId producer = layers_.producer(layer.reads.front());
    return producer != kAbsent && !is_float_[producer] && !is_conversion(producer) &&
           layer.traits->has(ops::kActivation);
  }

  bool computes_in_float(LayerId id) const {
    const Layer& layer = layers_[id];
    if (layer.reads.empty() || is_integer_operator(id) || is_conversion(id)) return false;
    // Beside operators such as QLinearConv, a DequantizeLinear means what it says.
    if (has_integer_operators_ && !has_weights(layer)) {
      return std::ranges::any_of(layers_.node(id).outputs, [&](ValueId output) {
        return output != kAbsent && is_float(layers_.analysis().type(output).element);
      });
    }
    const bool has_float_weights =
        has_weights(layer) && layer.inputs.size() > 1 && holds_floats(layer.inputs[1]);
    const auto is_live_float = [&](const Operand& input) {
      return holds_floats(input) && !layers_.analysis().constants().contains(input.value);
    };
    return has_float_weights ||
           (std::ranges::any_of(layer.inputs, is_live_float) && !finishes_a_quantized_layer(layer));
  }

  bool is_fed_by_quantized(LayerId id) const {
    return std::ranges::any_of(layers_[id].reads, [&](ValueId read) {
      LayerId producer = layers_.producer(read);
      // In TFLite a dequantizer is a layer of its own.
      if (producer != kAbsent && layers_[producer].twin && is_conversion(producer) &&
          !layers_[producer].reads.empty())
        producer = layers_.producer(layers_[producer].reads.front());
      return producer != kAbsent && !is_float_[producer] && !is_conversion(producer) &&
             std::ranges::any_of(layers_[producer].inputs, [](const Operand& input) {
               return input.quantization.has_value();
             });
    });
  }

  bool feeds_quantized(LayerId id) const {
    return std::ranges::any_of(layers_[id].outputs, [&](const Operand& output) {
      if (output.value == kAbsent) return false;
      return std::ranges::any_of(layers_.readers(output.value), [&](LayerId reader) {
        return output.converted ? !is_conversion(reader) : layers_[reader].op == "QuantizeLinear";
      });
    });
  }

  const Layers& layers_;
  std::vector<bool> is_float_;
  bool has_integer_operators_ = false;
};

}  // namespace

std::vector<Finding> float_islands(const Layers& layers) {
  return layers.is_quantized() ? IslandFinder(layers).run() : std::vector<Finding>{};
}

}  // namespace opfit
