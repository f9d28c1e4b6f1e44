// How each ONNX operator is written in TFLite's. A rule returns the first result, gives any others
// to the Translator, and calls `refuse` for a form that has no counterpart.
#pragma once

#include <map>
#include <string_view>

#include "transform/convert/from_onnx/translator.h"

namespace opfit::conversion::from_onnx {

using Rule = Held (*)(Translator&);
using Rules = std::map<std::string_view, Rule>;  // by a Layer's `op`

// Each is in the file of that name.
void add_function_rules(Rules& rules);
void add_indexing_rules(Rules& rules);
void add_movement_rules(Rules& rules);
void add_product_rules(Rules& rules);
void add_recurrent_rules(Rules& rules);
void add_reduction_rules(Rules& rules);
void add_resize_rules(Rules& rules);
void add_pool_rules(Rules& rules);

// verbatim.cpp. The nodes of TFLite's own domains get others, so that an Analysis does not take
// them for a TFLite file's.
Graph with_verbatim_nodes_marked(const Graph& graph);
bool is_verbatim(const Node& node);
Held verbatim(Translator& from);

// definitions.cpp. An operator that ONNX defines by others, such as Attention.
bool has_definition(const Node& node);
Held by_definition(Translator& from);

// conversions.cpp. A quantizer or a dequantizer, whether its scales are constants or not.
Held converted(Translator& from);
Held quantized_dynamically(Translator& from);

// products.cpp. x · weightsᵀ + bias, in floats. The bias may be absent.
Held dense(LiteAssembly& out, const Held& x, const Held& weights, const Held& bias);
// x * gain + shift, with a number for each index of axis 1.
Held scaled_by_channel(LiteAssembly& out, const Held& x, const std::vector<double>& gains,
                       const std::vector<double>& shifts, const Format& wanted);

}  // namespace opfit::conversion::from_onnx
