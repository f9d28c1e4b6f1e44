#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace opfit {

// Element types, numbered as ONNX numbers them.
enum class DType : std::uint8_t {
  kUnknown,
  kFloat32,
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kInt32,
  kInt64,
  kString,
  kBool,
  kFloat16,
  kFloat64,
  kUint32,
  kUint64,
  kComplex64,
  kComplex128,
  kBfloat16,
  kFloat8E4M3Fn,
  kFloat8E4M3Fnuz,
  kFloat8E5M2,
  kFloat8E5M2Fnuz,
  kUint4,
  kInt4,
  kFloat4E2M1,
  kFloat8E8M0,
  kUint2,
  kInt2,
};

// kUnknown for a number that ONNX does not define.
DType dtype_from_onnx(std::int64_t number);
// kUnknown for a name that name_of does not give.
DType dtype_named(std::string_view name);
std::string_view name_of(DType type);
std::vector<std::string_view> dtype_names();

// The width in a file; 0 for strings and unknown types.
int bit_width(DType type);
bool is_float(DType type);
bool is_integer(DType type);
bool is_signed_integer(DType type);
inline bool is_8_bit_integer(DType type) { return type == DType::kInt8 || type == DType::kUint8; }

}  // namespace opfit
