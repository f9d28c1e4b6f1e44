#include "inspector/builtin_rules.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace opfit {
namespace {

std::vector<Rule> make_rules() {
  const Citation standard{"the ONNX standard"};
  const Citation own{"opfit"};
  const Citation estimated{"an estimate from the spec's figures"};
  const Citation spec{"the target's spec"};
  const Citation table{"the target's table of kernels"};
  using enum Effect;
  return {
      {"op.unknown", "Neither the model's format nor opfit defines the operator",
       "Export it as standard operators or as a function, or cut the model around it.", standard},
      {"op.custom", "A custom operator runs only where the application registers its kernel",
       "Register it with the runtime's operator resolver, or convert the model with builtin "
       "operators alone. Its compute and time are unknown.",
       own, kWarn},
      {"model.compiled", "The model is already compiled, which hides its layers",
       "Inspect the file that it was compiled from. This one runs only on the chip and the "
       "configuration that it was compiled for.",
       own, kWarn},
      {"node.invalid", "The node is not valid",
       "Mend the model in its source, and export it again.", standard},
      {"type.mismatch", "A tensor has the wrong type",
       "Convert it on that edge: with a QuantizeLinear if the operator is quantized, else a Cast.",
       standard},
      {"shape.mismatch", "The node cannot take these shapes",
       "Give the inputs the sizes that the model was made for. One that joins maps of several "
       "scales needs sizes that its largest stride divides.",
       standard},
      {"quant.missing-dequantize", "An integer tensor goes where floats are needed",
       "Put a DequantizeLinear with that tensor's scale and zero point on this edge, or a Cast if "
       "it holds raw data.",
       standard},
      {"model.too-new", "The model is newer than the runtime, which does not load it",
       "Export it with an older opset or IR version, or use a newer runtime.", table, kError, true},
      {"kernel.operator", "The runtime has no kernel for this operator",
       "Export it as other operators, or cut the model around it.", table, kError, true},
      {"kernel.opset", "The runtime has this operator only in other opsets",
       "Export the model with one of those, or convert it with onnx.version_converter.", table,
       kError, true},
      {"kernel.type", "The runtime has no kernel for this type",
       "Export the model with one of those types, or put a Cast on each side of the node.", table,
       kError, true},
      {"node.same-name", "A node has an earlier one's name, so the runtime does not load the model",
       "Give each node a name of its own, or none.", standard, kError, true},
      {"type.stale", "The file misstates a tensor's type, so the runtime does not load it",
       "Clear the graph's value_info, and run ONNX's shape inference again.", standard, kError,
       true},
      {"quant.collapsed-scale", "An activation's scale is so small that it carries nothing",
       "Calibration saw only zeros there. Calibrate on real data, with the trained weights loaded.",
       own, kError},
      {"quant.invalid-scale", "A scale must be positive and finite",
       "Calibrate and quantize the model again.", own, kError},
      {"quant.bias-scale", "An int32 bias's scale is not the input's times the weights'",
       "Integer runtimes assume that it is, or fall back to float. Quantize the bias again.", own,
       kWarn},
      {"quant.clipped-bias", "A bias is cut off at the end of int32, since its scale is too fine",
       "Its weights or its input are tiny. Widen the weights' scale until the bias fits, as newer "
       "quantizers do, or leave this layer in float.",
       own, kError},
      {"quant.shared-scale",
       "Scores from 0 to 1 share one scale with far larger values, such as boxes in pixels",
       "Make the scores an output of their own, divide the boxes by the image's size before they "
       "are joined, or leave this node and those after it in float.",
       own, kError},
      {"quant.mask-range", "A mask's depth sets the scale of the scores that a Softmax reads",
       "Mask with about -20 instead and calibrate again, or leave this node and the Softmax in "
       "float.",
       own, kError},
      {"numbers.unstated-type", "The spec does not say that the chip computes in this type",
       "Quantize the model to the chip's type. If the chip has this one too, add it to the spec's "
       "computes_in.",
       spec},
      {"numbers.unstated-float", "The model is quantized, but this layer is left in float",
       "Quantize it too. If the chip has floats, add their type to the spec's computes_in.", spec},
      {"quant.float-island", "Float layers lie between quantized ones",
       "Quantize them too, or replace them with operators that have an integer form.", own, kWarn},
      {"quant.position-mismatch",
       "A FixNeuron's scale disagrees with its pos, and opfit goes by pos",
       "The quantizer adjusts pos without rewriting the scale; a runtime that reads the scale will "
       "differ.",
       {"Vitis AI's ONNX quantizer", Basis::kAssumed},
       kWarn},
      {"shape.dynamic", "Open input sizes alone keep layers off the target", "", own, kWarn},
      {"op.assumed",
       "No source confirms that the target runs this",
       "Check it with the vendor's compiler.",
       {"the target's spec", Basis::kAssumed},
       kWarn},
      {"memory.ram", "The model must fit the board's RAM",
       "Use a smaller input or batch, or fewer channels at the layer of the peak.", spec, kError},
      {"memory.flash", "The model's constants must fit the board's flash",
       "Quantize the model, or use fewer channels in the largest layers.", spec, kError},
      {"fusion.partner", "Fused layers stay on one device", "", {"the target's patterns"}},
      {"placement.fastest",
       "The target can run it, but the model is faster with it on the fallback",
       "Use --placement vendor to put all that is supported on the target.", estimated},
      {"placement.single",
       "The target can run it, but not in the one subgraph with the most compute",
       "Remove what splits the model, or use --placement vendor to keep every subgraph.",
       {"--placement single"}},
      {"perf.fallback-faster", "The model would be faster without the target",
       "Remove the largest causes, or let --placement fastest keep only what pays on the target.",
       estimated, kWarn},
  };
}

}  // namespace

std::span<const Rule> builtin_rules() {
  static const std::vector<Rule> kRules = make_rules();
  return kRules;
}

const Rule& builtin_rule(std::string_view id) {
  const auto found = std::ranges::find(builtin_rules(), id, &Rule::id);
  if (found == builtin_rules().end()) throw std::logic_error("no built-in rule " + std::string(id));
  return *found;
}

}  // namespace opfit
