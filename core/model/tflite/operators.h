// How a TFLite model is a Graph.
//
// Nodes. Each operator is one Node, in the file's order, with the file's inputs and outputs; -1 is
// kAbsent. `op` is the file's name for it ("CONV_2D") in the domain kBuiltin, or its custom code in
// kCustom. A code that is newer than the schema is "BUILTIN_210". `opset` is the operator's
// version, and `name` is its first output's. A node may have no inputs, or no outputs.
//
// Attributes are the fields of its options, under the schema's names ("stride_w"): integers and
// truths as int64, enums as text ("SAME", "RELU6", "INT32"), lists as lists. Every number and enum
// is there, even at its default, unless the file gives the operator no options at all; LiteRT then
// takes 0 for each. A field that names a subgraph ("body_subgraph_index") holds that Graph, which
// captures nothing, and which several nodes may share. A custom operator's bytes are the
// StoredTensor kCustomOptions.
//
// Values. Each has a name of its own, its `declared` type, and perhaps a `quantization` or another
// `storage`. Node::stated repeats these for kernels. Sparse weights read as dense ones, so DENSIFY
// changes nothing. Axes that the file leaves open have the sizes that it suggests, as in LiteRT,
// until a flag gives others. Beside the file's tensors there are constants that no node reads: the
// `scale` and `zero_point` of each quantized value, to which its StatedFormat refers.
//
// State. A node `has_state` if it touches a variable, a resource or a table, is CALL_ONCE, or has a
// body with such a node. It is never folded or dropped, and such nodes keep their order.
//
// Types. The file settles each element type. An operator's `types` rule gives the shapes and
// refuses malformed operands; where it leaves a shape open, or there is no rule, the file's holds.
// Its `types` and `macs` rules and its kernel all see the Node, with the file's order of inputs.
//
// Layers. Each working node is one Layer, QUANTIZE and DEQUANTIZE too. If its traits stand in for
// an ONNX operator, the Layer has that `op` and those traits, its operands are in that order, and
// Layers::twin gives its settings in ONNX's words. Any other is "tflite.RSQRT", or
// "tflite.custom.NAME". Tensors keep their own axes: activations are NHWC, and weights OHWI.
#pragma once

#include <optional>
#include <string_view>

#include "core/model/graph.h"

namespace opfit::tflite {

inline constexpr std::string_view kBuiltin = "tflite";
inline constexpr std::string_view kCustom = "tflite.custom";
inline constexpr std::string_view kCustomOptions = "custom_options";

// A Type's `container`, for the handle of a variable or a table, and for a list of tensors.
inline constexpr std::string_view kResource = "resource";
inline constexpr std::string_view kVariant = "variant";

inline bool is_builtin(const Node& node, std::string_view op) {
  return node.op == op && node.domain == kBuiltin;
}
// "NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH" or "SIGN_BIT".
inline std::string_view fused_activation(const Node& node) {
  return node.text("fused_activation_function", "NONE");
}

// Whether the schema has an operator of that name.
bool has_builtin(std::string_view op);

// "INT8" for kInt8, as options name types. Empty if TFLite has no such type.
std::string_view type_name(DType type);
// kUnknown for a name that type_name does not give.
DType type_named(std::string_view name);

// The numbers, truths and text in a custom operator's options; empty unless those are a sound
// FlexBuffers map.
std::optional<Attributes> custom_settings(const Node& node);
// The reverse: a value for kCustomOptions.
StoredTensor custom_options(const Attributes& settings);

}  // namespace opfit::tflite
