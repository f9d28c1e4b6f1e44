// An Arrangement says where the elements of a tensor lie in another, which holds the same ones in
// some other order and shape. Reshapes and transposes change only this, and so they cancel or merge
// before any becomes an operator.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/tensor.h"

namespace opfit::conversion {

// The axes of a tensor, as a Transpose lists them.
using Order = std::vector<std::int64_t>;

Order inverse(const Order& order);
// Where `axis` comes in it.
std::int64_t place_of(std::int64_t axis, const Order& order);
// With `axis` last, and the others as they were.
Order ending_in(std::int64_t axis, Order order);
// From ONNX's order of a feature map's axes to TFLite's.
Order channels_last(std::int64_t rank);
// Of anything that has a number for each axis.
Shape permuted(const Shape& by_axis, const Order& order);

class Arrangement {
 public:
  // So many elements, which lie `stride` apart.
  struct Run {
    std::int64_t size;
    std::int64_t stride;

    auto operator<=>(const Run&) const = default;
  };
  using Runs = std::vector<Run>;

  Arrangement() = default;
  // In row-major order.
  explicit Arrangement(Shape shape);

  const Shape& shape() const { return shape_; }
  // From the outermost, and as few as can be.
  const Runs& runs() const { return runs_; }
  bool is_plain() const { return runs_.size() <= 1; }

  Arrangement reshaped(Shape shape) const;
  // These are empty where a reshape has cut across a run, so that no axis has strides.
  std::optional<Arrangement> transposed(const Order& order) const;
  std::optional<std::vector<Runs>> runs_by_axis() const;

  // The order of its axes that is most like that of the tensor which holds it, of shape `stored`.
  Order nearest_order(const Shape& stored) const;

  auto operator<=>(const Arrangement&) const = default;

 private:
  Shape shape_;
  Runs runs_;
};

// The runs in the order in which they are stored.
Order by_stride(const Arrangement::Runs& runs);

}  // namespace opfit::conversion
