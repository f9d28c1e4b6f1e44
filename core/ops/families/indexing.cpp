// Operators that read or write elements at indices that are data.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// Equal slices of a tensor, each by its number.
struct Selection {
  Integers slices;
  std::int64_t slice_size = 1;
  Shape shape;  // of all that is selected
};

Selection select_elements(const Call& call) {
  const Shape& data = call.input(0).shape();
  const Tensor& indices = call.input(1);
  const std::int64_t axis = call.axis(0);
  require_rank(indices, std::ssize(data), "indices");
  for (std::int64_t other = 0; other < indices.rank(); ++other) {
    if (other != axis && indices.shape()[other] > data[other]) {
      fail("indices of {} do not fit data of {}", listed(indices.shape()), listed(data));
    }
  }
  Selection selection{.slices = integers_of(indices, "indices"), .shape = indices.shape()};
  Strides strides = dense_strides(data);
  const std::int64_t stride = std::exchange(strides[axis], 0);
  for (Walk walk(selection.shape, {strides}); walk.next();) {
    for (std::int64_t i = 0; i < walk.length(); ++i) {
      std::int64_t& index = selection.slices[walk.begin() + i];
      index = walk.at(0, i) + (checked_index(index, data[axis]) * stride);
    }
  }
  return selection;
}

Selection select_tuples(const Call& call) {
  const Shape& data = call.input(0).shape();
  const Tensor& indices = call.input(1);
  const std::int64_t rank = std::ssize(data);
  const std::int64_t batch_axes = call.node.integer("batch_dims", 0);
  const std::int64_t last = indices.rank() - 1;
  if (batch_axes < 0 || batch_axes > last || indices.shape()[last] > rank - batch_axes ||
      extents(data, 0, batch_axes) != extents(indices.shape(), 0, batch_axes)) {
    fail("indices of {} do not fit data of {} with batch_dims = {}", listed(indices.shape()),
         listed(data), batch_axes);
  }
  const std::int64_t end = batch_axes + indices.shape()[last];
  const Integers numbers = integers_of(indices, "indices");
  const std::int64_t per_batch = volume(indices.shape(), batch_axes, last);
  Selection selection{.slices = Integers(volume(indices.shape(), 0, last)),
                      .slice_size = volume(data, end, rank),
                      .shape = joined(extents(indices.shape(), 0, last), extents(data, end, rank))};
  auto number = numbers.begin();
  for (std::int64_t tuple = 0; tuple < std::ssize(selection.slices); ++tuple) {
    std::int64_t slice = tuple / per_batch;
    for (std::int64_t axis = batch_axes; axis < end; ++axis) {
      slice = (slice * data[axis]) + checked_index(*number++, data[axis]);
    }
    selection.slices[tuple] = slice;
  }
  return selection;
}

Tensor gathered(const Tensor& data, const Selection& selection) {
  if (selection.slice_size == 0) return {data.type(), selection.shape};
  const Tensor slices = data.reshaped({data.size() / selection.slice_size, selection.slice_size});
  return taken(slices, 0, selection.slices).reshaped(selection.shape);
}

template <class T>
T scattered_into(std::string_view reduction, T old, T update) {
  if (reduction == "add") return static_cast<Wrapping<T>>(old) + update;
  if (reduction == "mul") return static_cast<Wrapping<T>>(old) * update;
  if (std::isnan(update)) return update;
  return reduction == "max" ? std::max(old, update) : std::min(old, update);
}

Tensor scatter_reducing(const Tensor& data, const Selection& selection, const Tensor& updates,
                        std::string_view reduction) {
  Tensor y = copy_of(widened(data));
  const Tensor wide = widened(updates);
  visit_wide(y.type(), [&]<class T>(std::type_identity<T>) {
    const T* update = wide.values<T>().data();
    for (const std::int64_t slice : selection.slices) {
      const std::int64_t size = selection.slice_size;
      for (T& value : y.mutable_values<T>().subspan(slice * size, size)) {
        value = scattered_into(reduction, value, *update++);
      }
    }
  });
  return cast(y, data.type());
}

Tensor scattered(const Call& call, const Selection& selection) {
  const Tensor& data = call.input(0);
  const Tensor& updates = call.input(2);
  require_same_type(data, updates);
  require_shape(updates, selection.shape, "updates");
  const std::string_view reduction =
      choice(call.node, "reduction", {"none", "add", "mul", "max", "min"});
  if (reduction != "none") return scatter_reducing(data, selection, updates, reduction);
  Tensor y = copy_of(data);
  const std::size_t bytes = selection.slice_size * y.element_bytes();
  std::byte* to = y.mutable_bytes().data();
  const std::byte* from = updates.bytes().data();
  for (const std::int64_t slice : selection.slices) {
    copy_bytes(to + (slice * bytes), from, bytes);
    from += bytes;
  }
  return y;
}

Tensor gather_elements(const Call& call) { return gathered(call.input(0), select_elements(call)); }
Tensor gather_nd(const Call& call) { return gathered(call.input(0), select_tuples(call)); }
Tensor scatter_elements(const Call& call) { return scattered(call, select_elements(call)); }
Tensor scatter_nd(const Call& call) { return scattered(call, select_tuples(call)); }

Tensor gather(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  Integers indices = integers_of(call.input(1), "indices");
  for (std::int64_t& index : indices) index = checked_index(index, x.shape()[axis]);
  const Shape front = joined(extents(x.shape(), 0, axis), call.input(1).shape());
  return taken(x, axis, indices).reshaped(joined(front, extents(x.shape(), axis + 1, x.rank())));
}

Tensor non_zero(const Call& call) {
  const Tensor x = cast(call.input(0), DType::kBool);
  const std::span<const bool> set = x.values<bool>();
  Tensor y(DType::kInt64, {x.rank(), std::ranges::count(set, true)});
  const Strides strides = dense_strides(x.shape());
  std::int64_t* to = y.mutable_values<std::int64_t>().data();
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    for (std::int64_t index = 0; index < x.size(); ++index) {
      if (set[index]) *to++ = index / strides[axis] % x.shape()[axis];
    }
  }
  return y;
}

Tensor one_hot(const Call& call) {
  const Tensor& indices = call.input(0);
  const std::int64_t depth = scalar_of(call.input(1), "depth").to_integers().front();
  const Tensor& off_and_on = call.input(2);
  require_shape(off_and_on, {2}, "values");
  const std::int64_t axis = checked_axis(call.node.integer("axis", -1), indices.rank() + 1);
  const Shape shape = joined(indices.shape(), {depth});
  Tensor y = strided_copy(off_and_on, shape, Strides(shape.size(), 0));
  const std::size_t width = y.element_bytes();
  std::int64_t row = 0;
  for (std::int64_t index : indices.to_integers()) {
    if (index < 0 && call.node.opset >= 11) index += depth;
    if (index >= 0 && index < depth) {
      copy_bytes(&y.mutable_bytes()[(row + index) * width], &off_and_on.bytes()[width], width);
    }
    row += depth;
  }
  return with_axis_moved(y, indices.rank(), axis);
}

Tensor compress(const Call& call) {
  const bool is_flat = call.node.attribute("axis") == nullptr;
  const Tensor x = is_flat ? call.input(0).reshaped({call.input(0).size()}) : call.input(0);
  const std::int64_t axis = is_flat ? 0 : call.axis(0);
  const Tensor& condition = call.input(1);
  require_type(condition, DType::kBool, "the condition");
  require_rank(condition, 1, "the condition");
  Integers kept;
  for (std::int64_t index = 0; index < condition.size(); ++index) {
    if (condition.values<bool>()[index]) kept.push_back(checked_index(index, x.shape()[axis]));
  }
  return taken(x, axis, kept);
}

Tensor reverse_sequence(const Call& call) {
  require_rank_from(call.input(0), 2, "the input");
  const std::int64_t batch_axis = call.node.integer("batch_axis", 1);
  if ((batch_axis != 0 && batch_axis != 1) || call.node.integer("time_axis", 0) != 1 - batch_axis) {
    fail("batch_axis and time_axis must be 0 and 1, or 1 and 0");
  }
  const Tensor x = with_axis_moved(call.input(0), batch_axis, 0);
  const std::int64_t steps = x.shape()[1];
  require_shape(call.input(1), {x.shape()[0]}, "sequence_lens");
  Selection selection{.slice_size = volume(x.shape(), 2, x.rank()), .shape = x.shape()};
  for (const std::int64_t length : integers_of(call.input(1), "sequence_lens")) {
    if (length < 0 || length > steps) fail("a length of {} does not fit {} steps", length, steps);
    const std::int64_t first = std::ssize(selection.slices);
    for (std::int64_t step = 0; x.size() != 0 && step < steps; ++step) {
      selection.slices.push_back(first + (step < length ? length - 1 - step : step));
    }
  }
  return with_axis_moved(gathered(x, selection), 0, batch_axis);
}

Tensor tensor_scatter(const Call& call) {
  const Tensor& cache = call.input(0);
  const Tensor& update = call.input(1);
  const std::int64_t axis = call.axis(-2);
  if (axis == 0) fail("the sequence cannot lie along the batch axis");
  require_same_type(cache, update);
  require_rank(update, cache.rank(), "the update");
  const std::int64_t capacity = cache.shape()[axis];
  const std::int64_t steps = update.shape()[axis];
  Shape shape = cache.shape();
  shape[axis] = std::min(steps, capacity);
  require_shape(update, shape, "the update");
  const bool wraps = choice(call.node, "mode", {"linear", "circular"}) == "circular";
  Tensor y = copy_of(cache);
  if (update.size() == 0) return y;
  const Integers starts = call.list("write_indices", 2).value_or(Integers(shape[0]));
  if (std::ssize(starts) != shape[0]) fail("write_indices must hold {} values", shape[0]);
  const std::size_t bytes = volume(shape, axis + 1, cache.rank()) * y.element_bytes();
  const std::int64_t per_batch = volume(shape, 1, axis);
  for (std::int64_t slice = 0; slice < volume(shape, 0, axis + 1); ++slice) {
    const std::int64_t row = slice / steps;
    const std::int64_t start = starts[row / per_batch];
    if (start < 0 || (!wraps && start > capacity - steps)) {
      fail("{} steps from {} on do not fit a cache of {}", steps, start, capacity);
    }
    const std::int64_t place =
        (row * capacity) + (((start % capacity) + (slice % steps)) % capacity);
    copy_bytes(&y.mutable_bytes()[place * bytes], &update.bytes()[slice * bytes], bytes);
  }
  return y;
}

Ranks compressed_rank(const Signature& call) {
  return {call.node.attribute("axis") != nullptr ? call.rank(0) : 1};
}

// onnx's inference does not look at constant indices. The shape is left to it.
std::optional<Dims> checked_tuples(const Signature& call) {
  const Dims* data = call.dims(0);
  const std::optional<Tensor> indices = call.constant(1);
  if (data == nullptr || !indices || indices->rank() == 0 || indices->type() != DType::kInt64)
    return std::nullopt;
  const std::int64_t first = call.node.integer("batch_dims", 0);
  const std::int64_t length = indices->shape().back();
  if (first < 0 || first + length > std::ssize(*data)) return std::nullopt;
  std::int64_t at = 0;
  for (const std::int64_t index : indices->values<std::int64_t>()) {
    if (const auto extent = (*data)[first + (at++ % length)].size) checked_index(index, *extent);
  }
  return std::nullopt;
}

Ranks one_hot_rank(const Signature& call) { return {rank_sum(call.rank(0), 1)}; }

}  // namespace

void add_indexing_operators(Table& table) {
  constexpr OperandRoles kWithUpdates{kData, kSetting, kData};
  table.add("Gather", gather, {kMovement});
  table.add("GatherElements", gather_elements, {.properties = kSelects, .ranks = shared_rank<2>});
  table.add("GatherND", gather_nd,
            {.properties = kSelects | kReordersAxes, .shape = checked_tuples});
  table.add("Scatter", scatter_elements, {.roles = kWithUpdates});
  table.add("ScatterElements", scatter_elements, {.roles = kWithUpdates, .ranks = shared_rank<2>});
  table.add("ScatterND", scatter_nd, {.roles = kWithUpdates});
  table.add("TensorScatter", tensor_scatter, {.roles = {kData, kData, kSetting}});
  table.add("Compress", compress, {.properties = kSizedByValues, .ranks = compressed_rank});
  table.add("ReverseSequence", reverse_sequence);
  table.add("NonZero", non_zero, {.properties = kSizedByValues, .ranks = fixed_ranks<2>});
  table.add("OneHot", one_hot, {.ranks = one_hot_rank});
}

}  // namespace opfit::ops
