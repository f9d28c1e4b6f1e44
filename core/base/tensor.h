#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/dtype.h"

namespace opfit {

using Shape = std::vector<std::int64_t>;

// Empty if an extent is negative or the product overflows.
std::optional<std::int64_t> element_count(std::span<const std::int64_t> shape);
// "1x3x224x224", or "scalar".
std::string to_string(const Shape& shape);

// GCC's C++ has no _Float16 on Arm before release 13. Arm's own type holds the same bits.
#ifdef __aarch64__
using Float16 = __fp16;
#else
using Float16 = _Float16;
#endif

// Only stored and converted; arithmetic happens in float.
struct Bfloat16 {
  std::uint16_t bits = 0;

  Bfloat16() = default;
  explicit Bfloat16(float value);
  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

template <class T>
inline constexpr DType kDTypeOf = DType::kUnknown;
// clang-format off
template <> inline constexpr DType kDTypeOf<float> = DType::kFloat32;
template <> inline constexpr DType kDTypeOf<double> = DType::kFloat64;
template <> inline constexpr DType kDTypeOf<Float16> = DType::kFloat16;
template <> inline constexpr DType kDTypeOf<Bfloat16> = DType::kBfloat16;
template <> inline constexpr DType kDTypeOf<bool> = DType::kBool;
template <> inline constexpr DType kDTypeOf<std::int8_t> = DType::kInt8;
template <> inline constexpr DType kDTypeOf<std::int16_t> = DType::kInt16;
template <> inline constexpr DType kDTypeOf<std::int32_t> = DType::kInt32;
template <> inline constexpr DType kDTypeOf<std::int64_t> = DType::kInt64;
template <> inline constexpr DType kDTypeOf<std::uint8_t> = DType::kUint8;
template <> inline constexpr DType kDTypeOf<std::uint16_t> = DType::kUint16;
template <> inline constexpr DType kDTypeOf<std::uint32_t> = DType::kUint32;
template <> inline constexpr DType kDTypeOf<std::uint64_t> = DType::kUint64;
// clang-format on

// A dense row-major array. Copies share their elements, so write only to a tensor that you made.
// Types narrower than a byte are held one element to a byte.
//
// ONNX's other values travel as Tensors of unknown type, which no arithmetic accepts: a sequence
// has items, and an optional is its content or else a default-constructed Tensor.
class Tensor {
 public:
  // This much can be read after the last element, so that a vector load needs no special last case.
  static constexpr std::size_t kSlackBytes = 128;

  Tensor() = default;
  // Zero-filled. Throws if the type has no fixed width or the shape is negative or overflows.
  Tensor(DType type, Shape shape);
  // In `memory`, as it is, which holds bytes_for(type, shape) or more.
  Tensor(DType type, Shape shape, std::shared_ptr<std::byte> memory);
  // With the slack. Throws as the constructor does.
  static std::size_t bytes_for(DType type, const Shape& shape);

  static Tensor sequence(std::vector<Tensor> items);
  bool is_sequence() const { return items_ != nullptr; }
  std::span<const Tensor> items() const { return *items_; }
  bool is_nothing() const { return !items_ && !data_; }

  template <class T>
  static Tensor of(Shape shape, const std::vector<T>& elements) {
    Tensor tensor(kDTypeOf<T>, std::move(shape));
    assert(std::cmp_equal(tensor.size(), elements.size()));
    std::ranges::copy(elements, tensor.mutable_values<T>().begin());
    return tensor;
  }

  DType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::int64_t rank() const { return std::ssize(shape_); }
  std::int64_t size() const { return size_; }
  std::size_t element_bytes() const { return (bit_width(type_) + 7) / 8; }

  std::span<const std::byte> bytes() const { return {data_.get(), size_ * element_bytes()}; }
  std::span<std::byte> mutable_bytes() { return {data_.get(), size_ * element_bytes()}; }

  template <class T>
  std::span<const T> values() const {
    assert(sizeof(T) == element_bytes());
    return {reinterpret_cast<const T*>(data_.get()), static_cast<std::size_t>(size_)};
  }
  template <class T>
  std::span<T> mutable_values() {
    assert(sizeof(T) == element_bytes());
    return {reinterpret_cast<T*>(data_.get()), static_cast<std::size_t>(size_)};
  }

  // Shares the elements. Throws if their number would change.
  Tensor reshaped(Shape shape) const;

  // These throw for a type that visit_type does not know. Floats truncate and saturate.
  std::vector<std::int64_t> to_integers() const;
  std::vector<double> to_doubles() const;

 private:
  DType type_ = DType::kUnknown;
  Shape shape_;
  std::int64_t size_ = 0;
  std::shared_ptr<std::byte> data_;
  std::shared_ptr<const std::vector<Tensor>> items_;
};

// Whether visit_type knows the type.
bool is_computable(DType type);
[[noreturn]] void throw_not_computable(DType type);

// Calls `visitor(std::type_identity<T>{})` with the C++ type that holds one element.
template <class Visitor>
decltype(auto) visit_type(DType type, Visitor&& visitor) {
  using enum DType;
  using std::type_identity;
  // clang-format off
  switch (type) {
    case kFloat32: return visitor(type_identity<float>{});
    case kFloat64: return visitor(type_identity<double>{});
    case kFloat16: return visitor(type_identity<Float16>{});
    case kBfloat16: return visitor(type_identity<Bfloat16>{});
    case kBool: return visitor(type_identity<bool>{});
    case kInt2: case kInt4: case kInt8: return visitor(type_identity<std::int8_t>{});
    case kInt16: return visitor(type_identity<std::int16_t>{});
    case kInt32: return visitor(type_identity<std::int32_t>{});
    case kInt64: return visitor(type_identity<std::int64_t>{});
    case kUint2: case kUint4: case kUint8: return visitor(type_identity<std::uint8_t>{});
    case kUint16: return visitor(type_identity<std::uint16_t>{});
    case kUint32: return visitor(type_identity<std::uint32_t>{});
    case kUint64: return visitor(type_identity<std::uint64_t>{});
    default: throw_not_computable(type);
  }
  // clang-format on
}

}  // namespace opfit
