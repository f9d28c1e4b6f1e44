#include "core/model/tflite/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/parse_integer.h"
#include "core/model/tflite/operators.h"

namespace opfit::tflite {
namespace {

constexpr std::string_view kNewerOperator = "BUILTIN_";

struct TensorKind {
  std::string_view name;
  DType element;
  std::string_view container;
};

// By code. The last four are newer than the schema.
constexpr auto kTensorKinds = std::to_array<TensorKind>({
    {"FLOAT32", DType::kFloat32},
    {"FLOAT16", DType::kFloat16},
    {"INT32", DType::kInt32},
    {"UINT8", DType::kUint8},
    {"INT64", DType::kInt64},
    {"STRING", DType::kString},
    {"BOOL", DType::kBool},
    {"INT16", DType::kInt16},
    {"COMPLEX64", DType::kComplex64},
    {"INT8", DType::kInt8},
    {"FLOAT64", DType::kFloat64},
    {"COMPLEX128", DType::kComplex128},
    {"UINT64", DType::kUint64},
    {"RESOURCE", DType::kUnknown, kResource},
    {"VARIANT", DType::kUnknown, kVariant},
    {"UINT32", DType::kUint32},
    {"UINT16", DType::kUint16},
    {"INT4", DType::kInt4},
    {"BFLOAT16", DType::kBfloat16},
    {"INT2", DType::kInt2},
    {"UINT4", DType::kUint4},
    {"FLOAT8_E4M3FN", DType::kFloat8E4M3Fn},
    {"FLOAT8_E5M2", DType::kFloat8E5M2},
});

}  // namespace

std::string operator_name(std::int32_t code) {
  const fb::BuiltinOperator known{code};
  if (known > fb::BuiltinOperator::MAX) return fmt::format("{}{}", kNewerOperator, code);
  // The generated header respells it, since POSIX has a macro of that name.
  return known == fb::BuiltinOperator::ARGMAX ? "ARG_MAX" : fb::EnumNameBuiltinOperator(known);
}

std::optional<std::int32_t> operator_code(std::string_view name) {
  if (name.starts_with(kNewerOperator))
    return parse_integer<std::int32_t>(name.substr(kNewerOperator.size()));
  if (name == "ARG_MAX") return static_cast<std::int32_t>(fb::BuiltinOperator::ARGMAX);
  for (const fb::BuiltinOperator code : fb::EnumValuesBuiltinOperator()) {
    if (name == fb::EnumNameBuiltinOperator(code)) return static_cast<std::int32_t>(code);
  }
  return std::nullopt;
}

bool has_builtin(std::string_view op) {
  const std::optional<std::int32_t> code = operator_code(op);
  return code && !op.starts_with(kNewerOperator) && operator_name(*code) == op;
}

std::optional<Type> type_of(fb::TensorType code) {
  const auto index = static_cast<std::uint8_t>(code);
  if (index >= kTensorKinds.size()) return std::nullopt;
  return Type{kTensorKinds[index].element, std::nullopt,
              std::string(kTensorKinds[index].container)};
}

std::optional<fb::TensorType> type_code(const Type& type) {
  for (std::size_t index = 0; index < kTensorKinds.size(); ++index) {
    const TensorKind& kind = kTensorKinds[index];
    if (kind.element == type.element && kind.container == type.container)
      return static_cast<fb::TensorType>(index);
  }
  return std::nullopt;
}

std::string_view type_name(DType type) {
  const std::optional<fb::TensorType> code = type_code({type});
  return code ? kTensorKinds[static_cast<std::size_t>(*code)].name : "";
}

DType type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTensorKinds, name, &TensorKind::name);
  return found == kTensorKinds.end() ? DType::kUnknown : found->element;
}

CopyBudget::CopyBudget(std::size_t file_bytes)
    : left_((4 * file_bytes) + (std::size_t{4} << 20U)) {}

void CopyBudget::spend(std::size_t bytes) {
  if (bytes > left_) {
    throw Error(
        "it refers to the same names, lists and tables so often that they would take over "
        "four times the file's size",
        "", "Convert the model again.");
  }
  left_ -= bytes;
}

}  // namespace opfit::tflite
