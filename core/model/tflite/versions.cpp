// A runtime refuses an operator whose version it does not know, rather than misread it. The figures
// are those that TensorFlow's converter writes.
#include <algorithm>
#include <array>

#include "core/model/tflite/assemble.h"
#include "core/model/tflite/operators.h"

namespace opfit::tflite {
namespace {

// The versions from which an operator takes data of each kind; 0 where that changes nothing.
struct ByData {
  std::string_view op;
  int int8 = 0;
  int int16 = 0;
  int truths = 0;
  int five_axes = 0;
  int int32 = 0;
  int int64 = 0;
  std::size_t data = 0;  // the input that holds it
};

// clang-format off
constexpr auto kVersionsByData = std::to_array<ByData>({
    {"ABS", 2, 3, 0, 0, 5}, {"ADD", 2, 0, 0, 0, 0, 4}, {"ARG_MAX", 2, 0, 3}, {"ARG_MIN", 2, 0, 3},
    {"AVERAGE_POOL_2D", 2, 3}, {"BATCH_MATMUL", 2, 3}, {"BATCH_TO_SPACE_ND", 2, 4},
    {"BROADCAST_TO", 3, 3}, {"CAST", 3}, {"CONCATENATION", 2, 3}, {"CONV_2D", 3, 4},
    {"DEPTHWISE_CONV_2D", 3, 5}, {"DEPTH_TO_SPACE", 2}, {"DEQUANTIZE", 2, 3}, {"DIV", 0, 0, 0, 2},
    {"EQUAL", 2, 5}, {"EXP", 2, 2}, {"FILL", 3, 3, 2, 0, 0, 0, 1}, {"FLOOR_DIV", 3, 3},
    {"FLOOR_MOD", 2, 2}, {"FULLY_CONNECTED", 4, 7}, {"GATHER", 2, 4, 3}, {"GATHER_ND", 0, 3, 5},
    {"GELU", 2}, {"GREATER", 2}, {"GREATER_EQUAL", 2, 3}, {"L2_NORMALIZATION", 2},
    {"LEAKY_RELU", 0, 2}, {"LESS", 2, 3}, {"LESS_EQUAL", 2}, {"LOG", 2, 2}, {"LOGISTIC", 2, 3},
    {"LOG_SOFTMAX", 2}, {"LSTM", 0, 5}, {"MAXIMUM", 2, 4, 0, 3}, {"MAX_POOL_2D", 2, 3},
    {"MEAN", 2, 3}, {"MINIMUM", 2, 4, 0, 3}, {"MIRROR_PAD", 2, 3}, {"MUL", 2, 4, 0, 0, 0, 5},
    {"NOT_EQUAL", 2, 4}, {"PACK", 2, 3}, {"PAD", 2, 3, 5, 4}, {"PADV2", 2, 3, 5, 4},
    {"RANGE", 0, 0, 0, 0, 0, 2}, {"REDUCE_MAX", 2, 3}, {"REDUCE_MIN", 2, 3}, {"REDUCE_PROD", 2, 2},
    {"RELU", 2, 3}, {"RELU6", 2, 3}, {"RESIZE_BILINEAR", 2, 4}, {"RESIZE_NEAREST_NEIGHBOR", 2, 4},
    {"REVERSE_V2", 3, 0, 2}, {"RSQRT", 2, 3}, {"SELECT", 2, 0, 0, 3, 0, 0, 1},
    {"SIGN", 0, 0, 0, 0, 2}, {"SLICE", 2, 4, 0, 5}, {"SOFTMAX", 2, 3}, {"SPACE_TO_BATCH_ND", 2, 4},
    {"SPACE_TO_DEPTH", 2}, {"SPARSE_TO_DENSE", 3, 0, 0, 0, 0, 2, 2}, {"SPLIT", 2, 4, 0, 0, 3, 0, 1},
    {"SPLIT_V", 2}, {"SQRT", 2, 2}, {"SQUARED_DIFFERENCE", 2}, {"STRIDED_SLICE", 2, 0, 3, 4},
    {"SUB", 2, 0, 0, 3, 0, 4}, {"SUM", 2}, {"SVDF", 3}, {"TANH", 2, 3}, {"TILE", 3},
    {"TOPK_V2", 2, 3}, {"TRANSPOSE", 2, 5, 3, 4}, {"TRANSPOSE_CONV", 2, 0, 0, 0, 0, 0, 1},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", 0, 5}, {"UNPACK", 2, 4, 3}, {"WHERE", 2, 2, 0, 0, 2, 2},
});
// clang-format on

struct Usage {
  const Node& node;
  const std::vector<Value>& values;

  const Value& at(ValueId id) const {
    static const Value kLeftOut;
    return id == kAbsent ? kLeftOut : values[id];
  }
  const Type& input(std::size_t index) const { return at(node.input(index)).declared; }
  bool takes(std::size_t index, DType type) const { return input(index).element == type; }
  bool gives(DType type) const { return at(node.output(0)).declared.element == type; }
  bool sets(std::string_view option) const { return node.integer(option, 0) != 0; }
  bool is_hybrid() const { return takes(0, DType::kFloat32) && takes(1, DType::kInt8); }
  bool is_per_channel(ValueId id) const {
    return at(id).quantization != nullptr && at(id).quantization->scales.size() > 1;
  }
  bool is_hybrid_by_channel() const { return is_hybrid() && is_per_channel(node.input(1)); }
  bool names_bias_type() const {
    return gives(DType::kInt16) && node.text("quantized_bias_type", "FLOAT32") != "FLOAT32";
  }
};

struct ByUsage {
  std::string_view op;
  int version;
  bool (*applies)(const Usage&);
};

bool has_int4_weights(const Usage& use) { return use.takes(1, DType::kInt4); }
bool is_hybrid_product(const Usage& use) { return use.is_hybrid(); }
bool is_hybrid_by_channel(const Usage& use) { return use.is_hybrid_by_channel(); }
bool is_asymmetric_hybrid(const Usage& use) {
  return use.is_hybrid() && use.sets("asymmetric_quantize_inputs");
}
bool names_bias_type(const Usage& use) { return use.names_bias_type(); }
bool has_any_int16_scale(const Usage& use) {
  return use.takes(0, DType::kInt16) && !use.sets("pot_scale_int16");
}
bool lacks_four_axes(const Usage& use) { return use.input(0).rank() != 4; }
template <DType kType>
bool takes_or_gives(const Usage& use) {
  return use.takes(0, kType) || use.gives(kType);
}

constexpr auto kVersionsByUsage = std::to_array<ByUsage>({
    {"ADD", 3, has_any_int16_scale},
    {"BATCH_MATMUL", 4, is_asymmetric_hybrid},
    {"BATCH_TO_SPACE_ND", 3, lacks_four_axes},
    {"BROADCAST_TO", 2, [](const Usage&) { return true; }},
    {"CAST", 2, takes_or_gives<DType::kUint32>},
    {"CAST", 3, takes_or_gives<DType::kInt8>},
    {"CAST", 4, takes_or_gives<DType::kUint16>},
    {"CAST", 5, takes_or_gives<DType::kFloat16>},
    {"CAST", 5, takes_or_gives<DType::kFloat64>},
    {"CAST", 7, takes_or_gives<DType::kBfloat16>},
    {"CONV_2D", 2, is_hybrid_product},
    {"CONV_2D", 5, is_hybrid_by_channel},
    {"CONV_2D", 6,
     [](const Usage& use) { return use.input(0).extent(3) != use.input(1).extent(3); }},
    {"CONV_2D", 7, has_int4_weights},
    {"CONV_2D", 8, names_bias_type},
    {"DEPTHWISE_CONV_2D", 2,
     [](const Usage& use) {
       return use.node.integer("dilation_h_factor", 1) != 1 ||
              use.node.integer("dilation_w_factor", 1) != 1;
     }},
    {"DEPTHWISE_CONV_2D", 4, is_hybrid_product},
    {"DEPTHWISE_CONV_2D", 6, is_hybrid_by_channel},
    {"DEPTHWISE_CONV_2D", 7, has_int4_weights},
    {"DEQUANTIZE", 3, takes_or_gives<DType::kFloat16>},
    {"DEQUANTIZE", 5, [](const Usage& use) { return use.is_per_channel(use.node.input(0)); }},
    {"DEQUANTIZE", 6, takes_or_gives<DType::kInt4>},
    {"EMBEDDING_LOOKUP", 4, has_int4_weights},
    {"FLOOR_DIV", 2, takes_or_gives<DType::kFloat32>},
    {"FULLY_CONNECTED", 3, is_hybrid_product},
    {"FULLY_CONNECTED", 5, [](const Usage& use) { return use.sets("keep_num_dims"); }},
    {"FULLY_CONNECTED", 6, [](const Usage& use) { return use.node.inputs.size() == 2; }},
    {"FULLY_CONNECTED", 8,
     [](const Usage& use) {
       const std::optional<StoredTensor>& weights = use.at(use.node.input(1)).stored;
       return weights && weights->sparsity != nullptr;
     }},
    {"FULLY_CONNECTED", 9, is_asymmetric_hybrid},
    {"FULLY_CONNECTED", 10, has_int4_weights},
    {"FULLY_CONNECTED", 11, names_bias_type},
    {"FULLY_CONNECTED", 12, is_hybrid_by_channel},
    {"GATHER", 5, [](const Usage& use) { return use.sets("batch_dims"); }},
    {"QUANTIZE", 2, [](const Usage& use) { return use.gives(DType::kInt16); }},
    {"QUANTIZE", 3, [](const Usage& use) { return use.is_per_channel(use.node.output(0)); }},
    {"RESIZE_BILINEAR", 3, [](const Usage& use) { return use.sets("half_pixel_centers"); }},
    {"RESIZE_NEAREST_NEIGHBOR", 3,
     [](const Usage& use) { return use.sets("half_pixel_centers") || use.sets("align_corners"); }},
    {"SPACE_TO_BATCH_ND", 3, lacks_four_axes},
    {"STRIDED_SLICE", 6,
     [](const Usage& use) { return use.sets("ellipsis_mask") || use.sets("new_axis_mask"); }},
    {"STRIDED_SLICE", 8, [](const Usage& use) { return use.sets("offset"); }},
    {"SUB", 5, has_any_int16_scale},
    {"TRANSPOSE", 6, [](const Usage& use) { return use.input(0).rank() > 5; }},
    {"TRANSPOSE_CONV", 3, [](const Usage& use) { return use.node.input(3) != kAbsent; }},
    {"TRANSPOSE_CONV", 4, [](const Usage& use) { return fused_activation(use.node) != "NONE"; }},
    {"TRANSPOSE_CONV", 5, names_bias_type},
});

int version_for(const ByData& row, const Type& data) {
  const int by_rank = data.rank() > 4 ? row.five_axes : 0;
  for (const auto& [type, version] :
       {std::pair{DType::kInt8, row.int8}, std::pair{DType::kInt16, row.int16},
        std::pair{DType::kBool, row.truths}, std::pair{DType::kInt32, row.int32},
        std::pair{DType::kInt64, row.int64}}) {
    if (data.element == type) return std::max(version, by_rank);
  }
  return by_rank;
}

}  // namespace

int operator_version(const Node& node, const std::vector<Value>& values) {
  int version = 1;
  if (node.domain != kBuiltin) return version;
  const Usage use{node, values};
  for (const ByData& row : kVersionsByData) {
    if (row.op == node.op) version = std::max(version, version_for(row, use.input(row.data)));
  }
  for (const ByUsage& row : kVersionsByUsage) {
    if (row.op == node.op && row.applies(use)) version = std::max(version, row.version);
  }
  return version;
}

}  // namespace opfit::tflite
