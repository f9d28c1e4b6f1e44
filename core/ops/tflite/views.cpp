// Operators whose result is their input in another shape, or a strided view of it.
#include <algorithm>

#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"

namespace opfit::ops::lite {
namespace {

Tensor in_shape(const Call& call, const Shape& shape) { return call.input(0).reshaped(shape); }

Shape wanted_shape(const Call& call) {
  const Tensor* given = call.optional(1);
  if (given != nullptr && given->rank() == 1) return integers_of(setting(call, 1), "the shape");
  Shape shape = call.node.integers("new_shape");
  return shape == Shape{0} ? Shape{} : shape;  // as early converters wrote a scalar's
}

Shape reshaped_shape(const Call& call) {
  const Tensor& x = call.input(0);
  const Shape wanted = wanted_shape(call);
  Shape shape = wanted;
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = x.size() / std::max<std::int64_t>(element_count(shape).value_or(1), 1);
  }
  if (element_count(shape) != x.size())
    fail("cannot reshape {} to {}", listed(x.shape()), listed(wanted));
  return shape;
}

Shape squeezed_shape(const Call& call) {
  const Tensor& x = call.input(0);
  Integers axes = call.node.integers("squeeze_dims");
  for (std::int64_t& axis : axes) axis = checked_axis(axis, x.rank());
  Shape shape;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    const std::int64_t extent = x.shape()[axis];
    const bool is_named = std::ranges::count(axes, axis) > 0;
    if (is_named && extent != 1) fail("axis {} has an extent of {}, not 1", axis, extent);
    if (!is_named && (extent != 1 || !axes.empty())) shape.push_back(extent);
  }
  return shape;
}

Shape expanded_shape(const Call& call) {
  Shape shape = call.input(0).shape();
  const std::int64_t axis = integer_of(setting(call, 1), "the axis");
  shape.insert(shape.begin() + checked_axis(axis, std::ssize(shape) + 1), 1);
  return shape;
}

// The elements of the first input that `steps` reaches from `first`, in `shape`.
struct View {
  void add_axis(std::int64_t count, std::int64_t step) {
    counts.push_back(count);
    steps.push_back(step);
  }

  Shape shape;
  Shape counts;
  Strides steps;
  std::int64_t first = 0;
};

Tensor viewed(const Call& call, const View& view) {
  return strided_copy(call.input(0), view.counts, view.steps, view.first).reshaped(view.shape);
}

Integers for_each_axis(const Call& call, std::size_t index, std::string_view role) {
  require_shape(call.input(index), {call.input(0).rank()}, role);
  return integers_of(setting(call, index), role);
}

View permuted(const Shape& shape, const Integers& order) {
  const Strides strides = dense_strides(shape);
  View view;
  for (const std::int64_t axis : order) view.add_axis(shape[axis], strides[axis]);
  view.shape = view.counts;
  return view;
}

View transposed_view(const Call& call) {
  const Tensor& x = call.input(0);
  return permuted(x.shape(), checked_axes(for_each_axis(call, 1, "the order"), x.rank()));
}

View blocks_view(const Call& call) {
  const Shape& x = call.input(0).shape();
  require_rank(call.input(0), 4, "the input");
  const std::int64_t block = call.node.integer("block_size", 0);
  const bool to_depth = call.node.op == "SPACE_TO_DEPTH";
  const std::int64_t area = checked_product(block, block);
  if (block < 1 || (to_depth ? x[1] % block != 0 || x[2] % block != 0 : x[3] % area != 0))
    fail("blocks of {} do not fit an input of {}", block, listed(x));
  const Shape split = to_depth ? Shape{x[0], x[1] / block, block, x[2] / block, block, x[3]}
                               : Shape{x[0], x[1], x[2], block, block, x[3] / area};
  View view = permuted(split, {0, 1, 3, 2, 4, 5});
  view.shape = to_depth ? Shape{x[0], split[1], split[3], checked_product(x[3], area)}
                        : Shape{x[0], x[1] * block, x[2] * block, split[5]};
  return view;
}

View reversed_view(const Call& call) {
  const Tensor& x = call.input(0);
  View view{x.shape(), x.shape(), dense_strides(x.shape())};
  for (const std::int64_t axis :
       checked_axes(integers_of(setting(call, 1), "the axes"), x.rank())) {
    view.first += (x.shape()[axis] - 1) * view.steps[axis];
    view.steps[axis] *= -1;
  }
  return view;
}

View broadcast_view(const Call& call) {
  const Shape shape = integers_of(setting(call, 1), "the shape");
  if (!element_count(shape)) fail("no tensor can have the shape {}", listed(shape));
  return {shape, shape, broadcast_strides(call.input(0).shape(), shape)};
}

View tiled_view(const Call& call) {
  const Shape& x = call.input(0).shape();
  const Integers repeats = for_each_axis(call, 1, "the multiples");
  const Strides strides = dense_strides(x);
  View view;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    if (repeats[axis] < 0) fail("the multiples are {}", listed(repeats));
    view.add_axis(repeats[axis], 0);
    view.add_axis(x[axis], strides[axis]);
    view.shape.push_back(checked_product(repeats[axis], x[axis]));
  }
  return view;
}

View slice_view(const Call& call) {
  const Shape& x = call.input(0).shape();
  const Integers begins = for_each_axis(call, 1, "begin");
  const Integers sizes = for_each_axis(call, 2, "size");
  View view{.steps = dense_strides(x)};
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    if (begins[axis] < 0 || begins[axis] > x[axis] || sizes[axis] < -1 ||
        sizes[axis] > x[axis] - begins[axis])
      fail("{} from {} is no part of {}", listed(sizes), listed(begins), listed(x));
    view.shape.push_back(sizes[axis] == -1 ? x[axis] - begins[axis] : sizes[axis]);
    view.first += begins[axis] * view.steps[axis];
  }
  view.counts = view.shape;
  return view;
}

// A subscript as Python writes it: each entry is a range, an index, a new axis or an ellipsis.
class Subscript {
 public:
  explicit Subscript(const Call& call)
      : node_(call.node),
        x_(call.input(0).shape()),
        strides_(dense_strides(x_)),
        begins_(integers_of(setting(call, 1), "begin")),
        ends_(integers_of(setting(call, 2), "end")),
        steps_(integers_of(setting(call, 3), "strides")) {
    if (ends_.size() != begins_.size() || steps_.size() != begins_.size())
      fail("begin, end and strides differ in length");
  }

  View view() && {
    for (std::size_t entry = 0; entry < begins_.size(); ++entry) {
      if (is("ellipsis_mask", entry)) {
        keep_all_but(axes_after(entry));
      } else if (is("new_axis_mask", entry)) {
        view_.shape.push_back(1);
      } else {
        take(entry);
      }
    }
    keep_all_but(0);
    return std::move(view_);
  }

 private:
  bool is(std::string_view mask, std::size_t entry) const {
    return entry < 32 && ((node_.integer(mask, 0) >> entry) & 1) != 0;
  }

  std::size_t axes_after(std::size_t entry) const {
    std::size_t count = 0;
    while (++entry < begins_.size()) count += is("new_axis_mask", entry) ? 0 : 1;
    return count;
  }

  void keep_all_but(std::size_t last) {
    for (std::size_t axis = view_.counts.size(); axis + last < x_.size(); ++axis) {
      view_.add_axis(x_[axis], strides_[axis]);
      view_.shape.push_back(x_[axis]);
    }
  }

  void take(std::size_t entry) {
    const std::size_t axis = view_.counts.size();
    if (axis >= x_.size()) fail("it slices more axes than {} has", listed(x_));
    const std::int64_t extent = x_[axis];
    if (steps_[entry] == 0) fail("a stride is 0");
    const std::int64_t step = std::clamp(steps_[entry], -extent - 1, extent + 1);
    const std::int64_t front = step > 0 ? 0 : extent - 1;
    const std::int64_t back = step > 0 ? extent : -1;
    const auto bounded = [&](std::int64_t place) {
      return std::clamp(place < 0 ? place + extent : place, std::min(front, back),
                        std::max(front, back));
    };
    const std::int64_t begin = is("begin_mask", entry) ? front : bounded(begins_[entry]);
    view_.first += begin * strides_[axis];
    if (is("shrink_axis_mask", entry)) {
      if (begin < 0 || begin >= extent) fail("index {} is not below {}", begins_[entry], extent);
      view_.add_axis(1, 0);
      return;
    }
    const std::int64_t origin = node_.integer("offset", 0) != 0 ? begin : 0;
    const std::int64_t end =
        is("end_mask", entry) ? back : bounded(checked_sum(ends_[entry], origin));
    const std::int64_t count = (end - begin + step - (step > 0 ? 1 : -1)) / step;
    view_.add_axis(std::max<std::int64_t>(count, 0), step * strides_[axis]);
    view_.shape.push_back(view_.counts.back());
  }

  const Node& node_;
  const Shape& x_;
  Strides strides_;
  Integers begins_;
  Integers ends_;
  Integers steps_;
  View view_;
};

View strided_view(const Call& call) { return Subscript(call).view(); }

}  // namespace

void add_views(Entries& entries) {
  entries.add<reshaped_shape, in_shape>("RESHAPE", "Reshape");
  entries.add<squeezed_shape, in_shape>("SQUEEZE", "Squeeze");
  entries.add<expanded_shape, in_shape>("EXPAND_DIMS", "Unsqueeze");
  entries.add<transposed_view, viewed>("TRANSPOSE", "Transpose");
  entries.add<blocks_view, viewed>("SPACE_TO_DEPTH", "SpaceToDepth");
  entries.add<blocks_view, viewed>("DEPTH_TO_SPACE", "DepthToSpace");
  entries.add<reversed_view, viewed>("REVERSE_V2", "Slice");
  entries.add<broadcast_view, viewed>("BROADCAST_TO", "Expand");
  entries.add<tiled_view, viewed>("TILE", "Tile");
  entries.add<slice_view, viewed>("SLICE", "Slice");
  entries.add<strided_view, viewed>("STRIDED_SLICE", "Slice");
}

}  // namespace opfit::ops::lite
