#include "core/base/dtype.h"

#include <array>
#include <span>
#include <utility>

#include "core/base/transformed.h"

namespace opfit {
namespace {

enum class Family : std::uint8_t { kOther, kFloat, kSigned, kUnsigned };

struct Traits {
  std::string_view name;
  int bits;
  Family family;
};

using enum Family;

constexpr auto kTraits = std::to_array<Traits>({
    {"unknown", 0, kOther},        {"float32", 32, kFloat},   {"uint8", 8, kUnsigned},
    {"int8", 8, kSigned},          {"uint16", 16, kUnsigned}, {"int16", 16, kSigned},
    {"int32", 32, kSigned},        {"int64", 64, kSigned},    {"string", 0, kOther},
    {"bool", 8, kOther},           {"float16", 16, kFloat},   {"float64", 64, kFloat},
    {"uint32", 32, kUnsigned},     {"uint64", 64, kUnsigned}, {"complex64", 64, kOther},
    {"complex128", 128, kOther},   {"bfloat16", 16, kFloat},  {"float8e4m3fn", 8, kFloat},
    {"float8e4m3fnuz", 8, kFloat}, {"float8e5m2", 8, kFloat}, {"float8e5m2fnuz", 8, kFloat},
    {"uint4", 4, kUnsigned},       {"int4", 4, kSigned},      {"float4e2m1", 4, kFloat},
    {"float8e8m0", 8, kFloat},     {"uint2", 2, kUnsigned},   {"int2", 2, kSigned},
});

const Traits& traits(DType type) { return kTraits[static_cast<std::size_t>(type)]; }

}  // namespace

DType dtype_from_onnx(std::int64_t number) {
  const bool defined = number >= 0 && std::cmp_less(number, kTraits.size());
  return defined ? static_cast<DType>(number) : DType::kUnknown;
}

DType dtype_named(std::string_view name) {
  for (std::size_t number = 0; number < kTraits.size(); ++number) {
    if (kTraits[number].name == name) return static_cast<DType>(number);
  }
  return DType::kUnknown;
}

std::string_view name_of(DType type) { return traits(type).name; }

std::vector<std::string_view> dtype_names() {
  return transformed(std::span(kTraits).subspan(1), &Traits::name);
}

int bit_width(DType type) { return traits(type).bits; }
bool is_float(DType type) { return traits(type).family == kFloat; }
bool is_signed_integer(DType type) { return traits(type).family == kSigned; }
bool is_integer(DType type) { return is_signed_integer(type) || traits(type).family == kUnsigned; }

}  // namespace opfit
