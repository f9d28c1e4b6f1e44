// What every part of the interface uses: Error and Tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

// opfit's own sources have other classes of these names, so for them v1 is a plain namespace. The
// symbols are the same either way.
#ifdef OPFIT_INSIDE
#define OPFIT_INLINE
#else
#define OPFIT_INLINE inline
#endif
// clang-format off
#define OPFIT_BEGIN _Pragma("GCC visibility push(default)") namespace opfit { OPFIT_INLINE namespace v1 {
#define OPFIT_END } } _Pragma("GCC visibility pop")
// clang-format on

OPFIT_BEGIN

// The most that a job or a Runner may be asked for.
constexpr int kMostThreads = 4096;

// A job that cannot be done. what() gives the place and the cause.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& what, const std::string& hint = {});
  ~Error() override;

  // What to try; may be empty.
  const char* hint() const noexcept;

 private:
  std::shared_ptr<const std::string> hint_;
};

// Numbered as in ONNX, whose other numbers may appear too. A type narrower than a byte takes one.
enum class ElementType : std::uint8_t {
  kUnknown = 0,
  kFloat32 = 1,
  kUint8 = 2,
  kInt8 = 3,
  kUint16 = 4,
  kInt16 = 5,
  kInt32 = 6,
  kInt64 = 7,
  kBool = 9,
  kFloat16 = 10,
  kFloat64 = 11,
  kUint32 = 12,
  kUint64 = 13,
  kBfloat16 = 16,
};

// "float32".
std::string to_string(ElementType type);

using Shape = std::vector<std::int64_t>;

// A dense row-major array, with its axes in the model's order. Copies are cheap and independent:
// they share their elements until one is written to.
class Tensor {
 public:
  // Of unknown type and without elements, as ONNX's empty optional is.
  Tensor() = default;
  // Zero-filled.
  Tensor(ElementType type, Shape shape);
  // Copies the elements. Throws unless `byte_size` is what the type and shape take.
  Tensor(ElementType type, Shape shape, const void* elements, std::size_t byte_size);

  ElementType type() const;
  const Shape& shape() const;
  std::size_t size() const;
  std::size_t byte_size() const;

  const void* data() const;
  // Ask again after the tensor has been copied or passed to opfit.
  void* mutable_data();

  // The same, but these throw unless T is the element type.
  template <class T>
  const T* values() const {
    require_type(type_of<T>());
    return static_cast<const T*>(data());
  }
  template <class T>
  T* mutable_values() {
    require_type(type_of<T>());
    return static_cast<T*>(mutable_data());
  }

  // ONNX's sequence, which has items in place of a type and elements.
  static Tensor sequence(const std::vector<Tensor>& items);
  bool is_sequence() const;
  std::vector<Tensor> items() const;

 private:
  template <class T>
  static constexpr ElementType type_of() {
    using E = ElementType;
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "use data() for this type");
    if (std::is_same_v<T, bool>) return E::kBool;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? E::kFloat32 : E::kFloat64;
    if (sizeof(T) == 1) return std::is_signed_v<T> ? E::kInt8 : E::kUint8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? E::kInt16 : E::kUint16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? E::kInt32 : E::kUint32;
    return std::is_signed_v<T> ? E::kInt64 : E::kUint64;
  }
  void require_type(ElementType asked) const;

  friend struct Access;
  struct State;
  std::shared_ptr<State> state_;
};

OPFIT_END
