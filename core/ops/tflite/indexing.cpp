// Operators that read or write at given indices.
#include <algorithm>
#include <limits>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

// Unlike ONNX's, they do not count from the back.
Integers indices_below(const Tensor& indices, std::int64_t extent) {
  Integers values = integers_of(indices, "the indices");
  for (const std::int64_t index : values) {
    if (index < 0 || index >= extent) fail("index {} is not from 0 to {}", index, extent - 1);
  }
  return values;
}

Shape after_axis(const Tensor& x, std::int64_t axis) {
  return extents(x.shape(), axis + 1, x.rank());
}

struct Gathering {
  std::int64_t batch_axes;
  Shape shape;
};

Gathering gathering_of(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& indices = call.input(1);
  const std::int64_t axis = call.axis(0);
  const std::int64_t given = call.node.integer("batch_dims", 0);
  const std::int64_t batch = given < 0 ? given + indices.rank() : given;
  if (batch < 0 || batch > std::min(axis, indices.rank()) ||
      extents(x.shape(), 0, batch) != extents(indices.shape(), 0, batch))
    fail("batch_dims is {}, for {} and {}", given, listed(x.shape()), listed(indices.shape()));
  return {batch, joined(joined(extents(x.shape(), 0, axis), after_axis(indices, batch - 1)),
                        after_axis(x, axis))};
}

Tensor gathered_slices(const Call& call, const Gathering& form) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  const Integers indices = indices_below(call.input(1), x.shape()[axis]);
  if (form.batch_axes == 0) return taken(x, axis, indices).reshaped(form.shape);
  if (element_count(form.shape) == 0) return {x.type(), form.shape};
  const std::int64_t rows = volume(x.shape(), 0, axis);
  const std::int64_t batch = volume(x.shape(), 0, form.batch_axes);
  const std::int64_t count = std::ssize(indices) / batch;
  Integers flat;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t at = 0; at < count; ++at)
      flat.push_back((row * x.shape()[axis]) + indices[(row / (rows / batch) * count) + at]);
  }
  const Tensor slices = x.reshaped(joined({rows * x.shape()[axis]}, after_axis(x, axis)));
  return taken(slices, 0, flat).reshaped(form.shape);
}

Shape embedded_shape(const Call& call) {
  require_rank_from(call.input(1), 2, "the table");
  return joined(call.input(0).shape(), after_axis(call.input(1), 0));
}

// Of a quantized table, only the rows that are taken become floats.
Tensor embedded(const Call& call, const Shape& shape) {
  const Tensor& table = call.input(1);
  const Integers indices = indices_below(call.input(0), table.shape()[0]);
  const Tensor rows = taken(table, 0, indices);
  if (is_float(table.type()) || !is_float(stated_output(call.node).type.element))
    return rows.reshaped(shape);
  NumberFormat format = number_format(stated_input(call.node, 1), table.shape());
  format.zero_points = {0};
  const bool is_along_rows = checked_axis(format.axis, table.rank()) == 0;
  if (format.block_size > 0 && is_along_rows) fail("opfit has no kernel for blocks of rows");
  if (format.scales.size() > 1 && (format.block_size > 0 || is_along_rows)) {
    const Shape by_row{table.shape()[0], std::ssize(format.scales) / table.shape()[0]};
    format.scales = taken(Tensor::of(by_row, format.scales), 0, indices).to_doubles();
  }
  return dequantize({cast(rows, DType::kInt8), format}).reshaped(shape);
}

Shape tuples_shape(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& indices = call.input(1);
  require_rank_from(indices, 1, "the indices");
  if (indices.shape().back() > x.rank())
    fail("indices of {} do not fit {}", listed(indices.shape()), listed(x.shape()));
  return joined(extents(indices.shape(), 0, indices.rank() - 1),
                after_axis(x, indices.shape().back() - 1));
}

Tensor gathered_tuples(const Call& call) {
  return result_of("GatherND", {&call.input(0), &call.input(1)});
}

template <std::size_t kIndex>
Shape listed_shape(const Call& call) {
  Shape shape = integers_of(setting(call, kIndex), "the shape");
  if (!element_count(shape)) fail("no tensor can have the shape {}", listed(shape));
  return shape;
}

Tensor scattered_on(const Tensor& x, const Tensor& indices, const Tensor& updates,
                    std::string_view reduction) {
  return result_of("ScatterND", {&x, &indices, &updates}, {{"reduction", std::string(reduction)}});
}

Tensor scattered_sums(const Call& call, const Shape& shape) {
  const Tensor& updates = call.input(1);
  const DType type = updates.type() == DType::kBool ? DType::kInt32 : updates.type();
  return cast(scattered_on({type, shape}, call.input(0), cast(updates, type), "add"),
              updates.type());
}

Tensor from_sparse(const Call& call, const Shape& shape) {
  const Tensor& given = call.input(0);
  const Tensor indices = given.rank() < 2 ? given.reshaped({given.size(), 1}) : given;
  return scattered_on(expanded(scalar_of(call.input(3), "the default"), shape), indices,
                      expanded(call.input(2), {indices.shape()[0]}), "none");
}

Shape segments_shape(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& ids = call.input(1);
  require_rank_from(x, ids.rank(), "the input");
  require_shape(ids, extents(x.shape(), 0, ids.rank()), "the segments");
  std::int64_t count = 0;
  if (call.node.op != "SEGMENT_SUM") {
    count = integer_of(setting(call, 2), "the number of segments");
  } else if (ids.size() > 0) {
    count = checked_sum(integers_of(setting(call, 1), "the segments").back(), 1);
  }
  if (count < 0) fail("there are {} segments", count);
  return joined({count}, after_axis(x, ids.rank() - 1));
}

// A negative id drops its slice.
Tensor reduced_segments(const Call& call, const Shape& shape) {
  const Tensor& x = call.input(0);
  const std::string_view op = call.node.op;
  Integers ids = integers_of(call.input(1), "the segments");
  const Tensor slices = x.reshaped(joined({std::ssize(ids)}, extents(shape, 1, std::ssize(shape))));
  Integers kept = first_integers(std::ssize(ids));
  std::erase_if(kept, [&](std::int64_t index) { return ids[index] < 0; });
  std::erase_if(ids, [](std::int64_t id) { return id < 0; });
  const auto reduce = [&](std::string_view reduction, double start) {
    return scattered_on(expanded(cast(scalar(start), x.type()), shape),
                        Tensor::of({std::ssize(ids), 1}, ids), taken(slices, 0, kept), reduction);
  };
  constexpr double kLargest = std::numeric_limits<float>::max();
  const kernels::Range range = integer_range(x.type());
  if (op.ends_with("MAX"))
    return reduce("max", is_float(x.type()) ? -kLargest : static_cast<double>(range.lowest));
  if (op.ends_with("MIN"))
    return reduce("min", is_float(x.type()) ? kLargest : static_cast<double>(range.highest));
  return op.ends_with("SUM") ? reduce("add", 0) : reduce("mul", 1);
}

// A start that would leave the update hanging over is moved back.
Tensor with_slice_updated(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& update = call.input(1);
  require_same_type(x, update);
  require_rank(update, x.rank(), "the update");
  require_shape(call.input(2), {x.rank()}, "the start");
  const Integers starts = integers_of(call.input(2), "the start");
  const Strides strides = dense_strides(x.shape());
  std::int64_t first = 0;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    const std::int64_t room = x.shape()[axis] - update.shape()[axis];
    if (room < 0)
      fail("an update of {} does not fit {}", listed(update.shape()), listed(x.shape()));
    first += std::clamp<std::int64_t>(starts[axis], 0, room) * strides[axis];
  }
  Tensor y = copy_of(x);
  const auto width = static_cast<std::int64_t>(x.element_bytes());
  for (Walk walk(update.shape(), {strides}); walk.next();) {
    copy_rows(&y.mutable_bytes()[(first + walk.at(0, 0)) * width], walk.step(0) * width,
              &update.bytes()[walk.begin() * width], width, walk.length(), width);
  }
  return y;
}

Tensor reversed_sequences(const Call& call) {
  const Tensor& x = call.input(0);
  Integers order =
      checked_axes({call.node.integer("seq_dim", 0), call.node.integer("batch_dim", 0)}, x.rank());
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (axis != order[0] && axis != order[1]) order.push_back(axis);
  }
  Integers back(order.size());
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) back[order[axis]] = axis;
  const Tensor by_time = transposed(x, order);
  return transposed(result_of("ReverseSequence", {&by_time, &call.input(1)}), back);
}

}  // namespace

void add_indexing(Entries& entries) {
  entries.add<gathering_of, gathered_slices>("GATHER", "Gather");
  entries.add<embedded_shape, embedded>("EMBEDDING_LOOKUP", "Gather").roles = {kSetting, kData};
  entries.add<tuples_shape, gathered_tuples>("GATHER_ND", "GatherND");
  entries.add<listed_shape<2>, scattered_sums>("SCATTER_ND",
                                               {.roles = {kSetting, kData, kSetting}});
  entries.add<listed_shape<1>, from_sparse>("SPARSE_TO_DENSE",
                                            {.roles = {kSetting, kSetting, kData}});
  for (const std::string_view name :
       {"SEGMENT_SUM", "UNSORTED_SEGMENT_SUM", "UNSORTED_SEGMENT_PROD", "UNSORTED_SEGMENT_MAX",
        "UNSORTED_SEGMENT_MIN"})
    entries.add<segments_shape, reduced_segments>(name);
  entries.add<same_shape, with_slice_updated>("DYNAMIC_UPDATE_SLICE",
                                              {.roles = {kData, kData, kSetting}});
  entries.add<same_shape, reversed_sequences>("REVERSE_SEQUENCE", {kMovement});
}

}  // namespace opfit::ops::lite
