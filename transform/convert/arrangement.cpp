#include "transform/convert/arrangement.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/transformed.h"
#include "core/ops/call.h"

namespace opfit::conversion {

Order inverse(const Order& order) {
  Order back(order.size());
  for (std::int64_t place = 0; place < std::ssize(order); ++place) back[order[place]] = place;
  return back;
}

std::int64_t place_of(std::int64_t axis, const Order& order) {
  return std::ranges::find(order, axis) - order.begin();
}

Order ending_in(std::int64_t axis, Order order) {
  std::erase(order, axis);
  order.push_back(axis);
  return order;
}

Order channels_last(std::int64_t rank) { return ending_in(1, ops::first_integers(rank)); }

Shape permuted(const Shape& by_axis, const Order& order) {
  return transformed(order, [&](std::int64_t axis) { return by_axis[axis]; });
}

Order by_stride(const Arrangement::Runs& runs) {
  Order order = ops::first_integers(std::ssize(runs));
  std::ranges::sort(order, std::greater(), [&](std::int64_t at) { return runs[at].stride; });
  return order;
}

Arrangement::Arrangement(Shape shape) : shape_(std::move(shape)) {
  if (const std::int64_t size = element_count(shape_).value_or(0); size > 1) runs_ = {{size, 1}};
}

Arrangement Arrangement::reshaped(Shape shape) const {
  Arrangement result = *this;
  result.shape_ = std::move(shape);
  return result;
}

std::optional<std::vector<Arrangement::Runs>> Arrangement::runs_by_axis() const {
  std::vector<Runs> axes(shape_.size());
  Runs rest(runs_.rbegin(), runs_.rend());
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    for (std::int64_t extent = shape_[axis]; extent > 1 && !rest.empty();) {
      Run& next = rest.back();
      const std::int64_t size = std::min(extent, next.size);
      if (extent % size != 0 || next.size % size != 0) return std::nullopt;
      extent /= size;
      next.size /= size;
      axes[axis].push_back({size, next.stride * next.size});
      if (next.size == 1) rest.pop_back();
    }
  }
  return axes;
}

std::optional<Arrangement> Arrangement::transposed(const Order& order) const {
  if (std::ranges::is_sorted(order)) return *this;
  const std::optional<std::vector<Runs>> axes = runs_by_axis();
  if (!axes) return std::nullopt;
  Arrangement result;
  result.shape_ = permuted(shape_, order);
  for (const std::int64_t axis : order) {
    for (const Run& run : (*axes)[axis]) {
      if (!result.runs_.empty() && result.runs_.back().stride == run.size * run.stride) {
        result.runs_.back() = {result.runs_.back().size * run.size, run.stride};
      } else {
        result.runs_.push_back(run);
      }
    }
  }
  return result;
}

Order Arrangement::nearest_order(const Shape& stored) const {
  Order order = ops::first_integers(std::ssize(shape_));
  const std::optional<std::vector<Runs>> axes = runs_by_axis();
  if (!axes || runs_.empty()) return order;
  Order units;
  Order others;
  for (const std::int64_t axis : order) (shape_[axis] == 1 ? units : others).push_back(axis);
  std::ranges::sort(others, std::greater(), [&](std::int64_t axis) {
    return std::ranges::max((*axes)[axis], {}, &Run::stride).stride;
  });
  // An axis of 1 can be anywhere. That of a map stays where it is stored, which saves a reshape.
  const bool is_a_map = shape_.size() >= 4 && std::ranges::is_permutation(stored, shape_);
  const Shape& model = is_a_map ? stored : shape_;
  auto unit = units.begin();
  auto other = others.begin();
  return transformed(model, [&](std::int64_t extent) { return *(extent == 1 ? unit : other)++; });
}

}  // namespace opfit::conversion
