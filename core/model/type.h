#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/tensor.h"

namespace opfit {

// An extent: a number, a symbol such as "batch", or neither.
struct Dim {
  std::optional<std::int64_t> size;
  std::string symbol;

  bool operator==(const Dim&) const = default;
};

using Dims = std::vector<Dim>;

// What is known about a value before the model runs.
struct Type {
  DType element = DType::kUnknown;
  std::optional<Dims> dims;  // empty when the rank is unknown
  // A sequence, map or optional, as ONNX encodes its type; only model/ looks inside.
  std::string container;

  static Type of(DType element, const Shape& shape);

  bool is_known() const { return element != DType::kUnknown || !container.empty(); }
  bool is_static() const;
  // -1 if it is not known.
  std::int64_t rank() const { return dims ? std::ssize(*dims) : -1; }
  // These are empty unless every extent is a number.
  std::optional<Shape> shape() const;
  std::optional<std::int64_t> elements() const;
  // Empty unless the rank is known and has that axis, and the extent is a number.
  std::optional<std::int64_t> extent(std::int64_t axis) const;

  bool operator==(const Type&) const = default;
};

struct NamedType {
  std::string name;
  Type type;
};

// The most that holds for a value that has either type.
Type either(const Type& one, const Type& other);

// "[batch, 3, ?, ?]".
std::string to_string(const Dims& dims);
// "float32[batch, 3, ?, ?]".
std::string to_string(const Type& type);

// The kinds of value other than tensors.
enum class Container : std::uint8_t {
  kNone,
  kSequence,
  kOptional,
  kOther,  // a map or a sparse tensor
};

Container container_of(const Type& type);
// The items of a sequence, or what an optional may hold. Any other type is its own content.
Type content_of(const Type& type);
Type sequence_of(const Type& item);

}  // namespace opfit
