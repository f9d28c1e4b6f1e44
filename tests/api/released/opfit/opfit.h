// Runs a plan that `opfit partition` wrote: the target's pieces through a callback of yours, and
// the rest on the CPU. Needs C++17.
//
// Nothing here will change or go. Each class keeps its state behind a pointer, so that a later
// release can add functions and enumerators, and programs built against this one still run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)

namespace opfit {  // NOLINT(modernize-concat-nested-namespaces): C++17 cannot, with an inline one
inline namespace v1 {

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

// What is known before a run about an input or an output, of the whole plan or of a piece.
class Port {
 public:
  const std::string& name() const;
  ElementType type() const;
  // Empty if even the rank is open. An open extent is -1.
  const std::optional<Shape>& shape() const;
  // real = (stored - zero point) * scale. There is one of each, or one for each channel, or none
  // where the plan records no quantization.
  const std::vector<double>& scales() const;
  const std::vector<std::int64_t>& zero_points() const;

 private:
  friend struct Access;
  struct State;
  explicit Port(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

// One subgraph of a plan.
class Piece {
 public:
  // Its place in Runner::pieces(), and its id in plan.json.
  std::size_t id() const;
  bool on_target() const;
  // Its ONNX file, which is what the vendor's compiler takes.
  const std::filesystem::path& file() const;
  const std::vector<Port>& inputs() const;
  const std::vector<Port>& outputs() const;

 private:
  friend struct Access;
  struct State;
  explicit Piece(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

// Runs one of the target's pieces: takes a tensor for each of its inputs, and returns one for each
// of its outputs. It is called on the thread that called Runner::run, and what it throws comes out
// of that call unchanged.
using TargetCallback =
    std::function<std::vector<Tensor>(const Piece& piece, const std::vector<Tensor>& inputs)>;

// One thread at a time may use a Runner. Separate Runners may run at once.
class Runner {
 public:
  // `path` is a plan's folder, its plan.json, or a model, which counts as one fallback piece.
  // Without `run_target` the target's pieces run on the CPU; with it, their files are not opened.
  // `threads` is 0 for one on each usable core.
  explicit Runner(const std::filesystem::path& path, TargetCallback run_target = {},
                  int threads = 0);
  Runner(Runner&& other) noexcept;
  Runner& operator=(Runner&& other) noexcept;
  ~Runner();

  const std::vector<Port>& inputs() const;
  const std::vector<Port>& outputs() const;
  // In running order.
  const std::vector<Piece>& pieces() const;
  // How many of the target's pieces the CPU runs for want of a callback.
  std::size_t target_pieces_on_cpu() const;

  // Takes a tensor for each of inputs(), and returns one for each of outputs(). Throws Error if an
  // input or a callback's result has the wrong type or shape, and can be called again afterwards.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace opfit

#pragma GCC visibility pop
