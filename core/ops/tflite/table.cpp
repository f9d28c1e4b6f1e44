// TFLite's operators. core/model/tflite/operators.h says what their nodes hold.
#include "core/ops/table.h"
#include "core/model/tflite/operators.h"

namespace opfit::ops {
namespace {

struct Twinned {
  std::string_view name;
  std::string_view twin;
};

constexpr auto kTwinned = std::to_array<Twinned>({
    {"ABS", "Abs"},
    {"ADD", "Add"},
    {"ADD_N", "Sum"},
    {"ARG_MAX", "ArgMax"},
    {"ARG_MIN", "ArgMin"},
    {"AVERAGE_POOL_2D", "AveragePool"},
    {"BATCH_MATMUL", "MatMul"},
    {"BITWISE_XOR", "BitwiseXor"},
    {"BROADCAST_TO", "Expand"},
    {"CAST", "Cast"},
    {"CEIL", "Ceil"},
    {"CONCATENATION", "Concat"},
    {"CONV_2D", "Conv"},
    {"CONV_3D", "Conv"},
    {"CONV_3D_TRANSPOSE", "ConvTranspose"},
    {"COS", "Cos"},
    {"CUMSUM", "CumSum"},
    {"DENSIFY", "Identity"},
    {"DEPTHWISE_CONV_2D", "Conv"},
    {"DEPTH_TO_SPACE", "DepthToSpace"},
    {"DEQUANTIZE", "DequantizeLinear"},
    {"DIV", "Div"},
    {"ELU", "Elu"},
    {"EMBEDDING_LOOKUP", "Gather"},
    {"EQUAL", "Equal"},
    {"EXP", "Exp"},
    {"EXPAND_DIMS", "Unsqueeze"},
    {"FLOOR", "Floor"},
    {"FLOOR_MOD", "Mod"},
    {"FULLY_CONNECTED", "Gemm"},
    {"GATHER", "Gather"},
    {"GATHER_ND", "GatherND"},
    {"GELU", "Gelu"},
    {"GREATER", "Greater"},
    {"GREATER_EQUAL", "GreaterOrEqual"},
    {"HARD_SWISH", "HardSwish"},
    {"IF", "If"},
    {"L2_NORMALIZATION", "LpNormalization"},
    {"L2_POOL_2D", "LpPool"},
    {"LEAKY_RELU", "LeakyRelu"},
    {"LESS", "Less"},
    {"LESS_EQUAL", "LessOrEqual"},
    {"LOCAL_RESPONSE_NORMALIZATION", "LRN"},
    {"LOG", "Log"},
    {"LOGICAL_AND", "And"},
    {"LOGICAL_NOT", "Not"},
    {"LOGICAL_OR", "Or"},
    {"LOGISTIC", "Sigmoid"},
    {"LOG_SOFTMAX", "LogSoftmax"},
    {"MAXIMUM", "Max"},
    {"MAX_POOL_2D", "MaxPool"},
    {"MEAN", "ReduceMean"},
    {"MINIMUM", "Min"},
    {"MIRROR_PAD", "Pad"},
    {"MUL", "Mul"},
    {"NEG", "Neg"},
    {"ONE_HOT", "OneHot"},
    {"PAD", "Pad"},
    {"PADV2", "Pad"},
    {"POW", "Pow"},
    {"PRELU", "PRelu"},
    {"QUANTIZE", "QuantizeLinear"},
    {"RANGE", "Range"},
    {"REDUCE_MAX", "ReduceMax"},
    {"REDUCE_MIN", "ReduceMin"},
    {"REDUCE_PROD", "ReduceProd"},
    {"RELU", "Relu"},
    {"RELU6", "Clip"},
    {"RELU_0_TO_1", "Clip"},
    {"RELU_N1_TO_1", "Clip"},
    {"RESHAPE", "Reshape"},
    {"RESIZE_BILINEAR", "Resize"},
    {"RESIZE_NEAREST_NEIGHBOR", "Resize"},
    {"ROUND", "Round"},
    {"SELECT", "Where"},
    {"SELECT_V2", "Where"},
    {"SHAPE", "Shape"},
    {"SIGN", "Sign"},
    {"SIN", "Sin"},
    {"SLICE", "Slice"},
    {"SOFTMAX", "Softmax"},
    {"SPACE_TO_DEPTH", "SpaceToDepth"},
    {"SPLIT", "Split"},
    {"SPLIT_V", "Split"},
    {"SQRT", "Sqrt"},
    {"SQUEEZE", "Squeeze"},
    {"STRIDED_SLICE", "Slice"},
    {"SUB", "Sub"},
    {"SUM", "ReduceSum"},
    {"TANH", "Tanh"},
    {"TILE", "Tile"},
    {"TOPK_V2", "TopK"},
    {"TRANSPOSE", "Transpose"},
    {"TRANSPOSE_CONV", "ConvTranspose"},
    {"PACK", "Concat"},
    {"UNPACK", "Split"},
    {"REVERSE_V2", "Slice"},
    {"WHILE", "Loop"},
});

}  // namespace

void add_tflite_operators(Table& table) {
  for (const auto& [name, twin] : kTwinned) {
    const Traits plain = *std::ranges::find(table.by_name.at(twin), "", &Traits::domain);
    table.add(tflite::kBuiltin, name, kNoKernel,
              {.family = plain.family,
               .properties = plain.properties | kStandsIn,
               .roles = plain.roles,
               .like = twin,
               .conversion = plain.conversion,
               .bounds = plain.bounds});
  }
}

}  // namespace opfit::ops
