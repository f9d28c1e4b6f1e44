#include "transform/convert/from_onnx/kernel_types.h"

#include "core/base/text.h"

namespace opfit::conversion::from_onnx {

bool takes_quantized(std::string_view op, DType type) {
  if (is_one_of(op,
                {"ADD",         "SUB",        "MUL",        "MAXIMUM",         "MINIMUM",
                 "MEAN",        "SUM",        "REDUCE_MAX", "REDUCE_MIN",      "AVERAGE_POOL_2D",
                 "MAX_POOL_2D", "LOGISTIC",   "TANH",       "SOFTMAX",         "RELU",
                 "RELU6",       "LEAKY_RELU", "PRELU",      "RESIZE_BILINEAR", "TOPK_V2"}))
    return true;
  if (is_one_of(op, {"DIV", "RELU_N1_TO_1", "RELU_0_TO_1", "HARD_SWISH", "LOG_SOFTMAX", "ARG_MAX",
                     "ARG_MIN", "L2_NORMALIZATION", "DEPTH_TO_SPACE", "SPACE_TO_DEPTH", "EQUAL",
                     "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"}))
    return type != DType::kInt16;
  if (is_one_of(op, {"ABS", "EXP", "LOG", "SQRT", "RSQRT", "GELU", "BATCH_MATMUL"}))
    return type != DType::kUint8;
  return is_one_of(op, {"SQUARED_DIFFERENCE", "ELU"}) && type == DType::kInt8;
}

bool takes_plain(std::string_view op, DType type) {
  if (type == DType::kBool)
    return op.starts_with("LOGICAL_") ||
           is_one_of(op, {"EQUAL", "NOT_EQUAL", "REDUCE_ANY", "REDUCE_ALL"});
  if (type == DType::kInt64)
    return !is_one_of(op, {"DIV", "POW", "ABS", "SIGN", "SQUARED_DIFFERENCE", "ARG_MAX", "ARG_MIN",
                           "MEAN", "BITWISE_XOR"});
  return type == DType::kInt32;
}

std::optional<Format> fixed_format(std::string_view op, DType type) {
  std::optional<Format> signed_bytes;
  if (op == "LOGISTIC" || op == "SOFTMAX") signed_bytes = Format::of(DType::kInt8, 0x1p-8, -128);
  if (op == "TANH" || op == "L2_NORMALIZATION") signed_bytes = Format::of(DType::kInt8, 0x1p-7, 0);
  if (op == "LOG_SOFTMAX") signed_bytes = Format::of(DType::kInt8, 0x1p-4, 127);
  if (!signed_bytes) return std::nullopt;
  return type == DType::kInt16 ? Format::of(type, 0x1p-15, 0) : signed_bytes->retyped(type);
}

}  // namespace opfit::conversion::from_onnx
