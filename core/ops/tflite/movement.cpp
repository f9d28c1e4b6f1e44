// Operators that join, split and pad.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

Shape concatenation_shape(const Call& call) {
  const std::int64_t axis = call.axis(0);
  Shape shape = call.input(0).shape();
  for (std::size_t index = 1; index < call.inputs.size(); ++index) {
    const Tensor& part = call.input(index);
    require_same_type(call.input(0), part);
    require_rank(part, std::ssize(shape), "each input");
    const std::int64_t total = checked_sum(shape[axis], part.shape()[axis]);
    shape[axis] = part.shape()[axis];
    if (shape != part.shape()) {
      fail("cannot join {} and {} along axis {}", listed(call.input(0).shape()),
           listed(part.shape()), axis);
    }
    shape[axis] = total;
  }
  return shape;
}

// An input in the format of the result.
Tensor part_to_join(const Call& call, std::size_t index) {
  const StatedTensor& from = stated_input(call.node, index);
  const StatedTensor& to = stated_output(call.node);
  if (!is_quantized(from) || !is_quantized(to) || *from.quantization == *to.quantization)
    return call.input(index);
  const Format x = input_format(call.node, index);
  const Format y = output_format(call.node);
  const float scale = x.scale * (1 / y.scale);
  const float shift = static_cast<float>(-x.zero_point) * scale;
  const auto rescaled = [&](const Tensor& integers) {
    const auto steps = [=](float value) { return saturated(std::round((value * scale) + shift)); };
    return stored(each_of<float>(cast(integers, DType::kFloat32), steps), y);
  };
  if (!is_8_bit_integer(x.type) || y.type != x.type) return rescaled(call.input(index));
  const Tensor table = rescaled(cast(vector_of(first_integers(256)), x.type));
  const auto entry = [bytes = table.values<std::uint8_t>()](std::uint8_t byte) {
    return bytes[byte];
  };
  return cast(each_of<std::uint8_t>(call.input(index), entry), y.type);
}

Tensor concatenation(const Call& call) {
  std::vector<Tensor> parts;
  parts.reserve(call.inputs.size());
  for (std::size_t index = 0; index < call.inputs.size(); ++index)
    parts.push_back(part_to_join(call, index));
  Tensor y = concatenated(parts, call.axis(0));
  if (!is_quantized(stated_output(call.node))) return activated(call.node, y);
  if (std::isinf(activation_bounds(call.node).least)) return y;
  const kernels::Range range = output_format(call.node).range;
  return clipped(y, {static_cast<float>(range.lowest), static_cast<float>(range.highest)});
}

std::int64_t packed_axis(const Call& call) {
  return checked_axis(call.node.integer("axis", 0), call.input(0).rank() + 1);
}

Shape packed_shape(const Call& call) {
  Shape shape = call.input(0).shape();
  for (std::size_t index = 1; index < call.inputs.size(); ++index)
    require_shape(call.input(index), shape, "each input");
  shape.insert(shape.begin() + packed_axis(call), std::ssize(call.inputs));
  return shape;
}

Tensor packed(const Call& call) {
  std::vector<Tensor> parts;
  parts.reserve(call.inputs.size());
  for (const Tensor* part : call.inputs) parts.push_back(*part);
  return stacked(parts, packed_axis(call));
}

// How a tensor is cut along an axis, into one part for each output.
struct Parts {
  const Tensor& x;
  std::int64_t axis;
  Integers sizes;
};

Parts parts_of(const Call& call) {
  const std::string_view op = call.node.op;
  const Tensor& x = call.input(op == "SPLIT" ? 1 : 0);
  const std::int64_t count = std::ssize(call.node.outputs);
  if (count == 0) fail("it has no outputs");
  const std::int64_t axis =
      op == "UNPACK"
          ? call.axis(0)
          : checked_axis(integer_of(setting(call, op == "SPLIT" ? 0 : 2), "the axis"), x.rank());
  const std::int64_t extent = x.shape()[axis];
  Integers sizes = op == "SPLIT_V" ? integers_of(setting(call, 1), "the sizes")
                                   : Integers(count, op == "SPLIT" ? extent / count : 1);
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) {
    *open = 0;
    const std::int64_t rest =
        std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}, checked_sum);
    *open = extent - std::clamp<std::int64_t>(rest, 0, extent);
  }
  require_parts(sizes, extent);
  return {x, axis, sizes};
}

Shapes shapes_of_parts(const Call& call) {
  const Parts parts = parts_of(call);
  Shapes shapes;
  for (const std::int64_t size : parts.sizes) {
    Shape& shape = shapes.emplace_back(parts.x.shape());
    shape[parts.axis] = size;
    if (call.node.op == "UNPACK") shape.erase(shape.begin() + parts.axis);
  }
  return shapes;
}

Outputs cut_into_parts(const Call& call, const Shapes& shapes) {
  const Parts parts = parts_of(call);
  Outputs results = split_up(parts.x, parts.axis, parts.sizes);
  for (std::size_t index = 0; index < results.size(); ++index)
    results[index] = results[index].reshaped(shapes[index]);
  return results;
}

// What is added or taken before and after each axis.
struct Margins {
  Integers before;
  Integers after;
  Shape shape;  // with them added
};

// Input `index` has a pair for each of `count` axes, from `first` on.
Margins margins_of(const Call& call, std::size_t index, std::int64_t first, std::int64_t count) {
  const Shape& x = call.input(0).shape();
  require_shape(call.input(index), {count, 2}, "the padding");
  const Integers pairs = integers_of(setting(call, index), "the padding");
  if (std::ranges::any_of(pairs, [](std::int64_t size) { return size < 0; }))
    fail("the padding is {}, but cannot be negative", listed(pairs));
  Margins margins{Integers(x.size()), Integers(x.size()), x};
  for (std::int64_t pair = 0; pair < count; ++pair) {
    const std::int64_t axis = first + pair;
    margins.before[axis] = pairs[2 * pair];
    margins.after[axis] = pairs[(2 * pair) + 1];
    margins.shape[axis] = checked_sum(x[axis], checked_sum(pairs[2 * pair], margins.after[axis]));
  }
  return margins;
}

Margins padding_of(const Call& call) { return margins_of(call, 1, 0, call.input(0).rank()); }

Tensor filled_margins(const Call& call, const Margins& margins) {
  const Tensor& x = call.input(0);
  const Tensor pads = vector_of(joined(margins.before, margins.after));
  const Tensor fill = call.node.op == "PADV2" && call.optional(2) != nullptr
                          ? scalar_of(call.input(2), "the value")
                          : real_zero(x.type(), stated_output(call.node));
  return result_of("Pad", {&x, &pads, &fill});
}

Tensor mirrored_margins(const Call& call, const Margins& margins) {
  const std::int64_t skipped = call.node.text("mode", "REFLECT") == "REFLECT" ? 1 : 0;
  Tensor y = call.input(0);
  for (std::int64_t axis = 0; axis < y.rank(); ++axis) {
    const std::int64_t extent = y.shape()[axis];
    const std::int64_t most = std::max(margins.before[axis], margins.after[axis]);
    if (most == 0) continue;
    if (most > extent - skipped) fail("cannot mirror {} of an extent of {}", most, extent);
    Integers indices = first_integers(margins.shape[axis]);
    for (std::int64_t& index : indices) {
      index -= margins.before[axis];
      if (index < 0) index = skipped - 1 - index;
      if (index >= extent) index = (2 * extent) - 1 - skipped - index;
    }
    y = taken(y, axis, indices);
  }
  return y;
}

// Between an image and a batch of its pixels that lie a block apart.
struct Interleaving {
  Margins margins;
  Shape split;     // of the padded image: the batch, then a count and a block for each axis
  Integers order;  // of those axes, in the batch
  Shape shape;
};

Interleaving interleaving_of(const Call& call) {
  const Tensor& x = call.input(0);
  const bool to_batch = call.node.op == "SPACE_TO_BATCH_ND";
  const Integers blocks = integers_of(setting(call, 1), "the block");
  const std::int64_t axes = std::ssize(blocks);
  require_rank_from(x, axes + 1, "the input");
  Interleaving form{.margins = margins_of(call, 2, 1, axes), .shape = x.shape()};
  const std::int64_t cells = element_count(blocks).value_or(0);
  bool fits = cells > 0 && (to_batch || x.shape()[0] % cells == 0);
  for (std::int64_t axis = 1; fits && axis <= axes; ++axis) {
    const std::int64_t block = blocks[axis - 1];
    const std::int64_t padded = form.margins.shape[axis];
    const std::int64_t count = to_batch ? padded / block : x.shape()[axis];
    form.split = joined(form.split, {count, block});
    form.order.push_back(2 * axis);
    form.shape[axis] = to_batch ? count : checked_product(count, block) - (padded - count);
    fits = to_batch ? padded % block == 0 : form.shape[axis] >= 0;
  }
  if (!fits) fail("blocks of {} do not fit an input of {}", listed(blocks), listed(x.shape()));
  form.shape[0] = to_batch ? checked_product(x.shape()[0], cells) : x.shape()[0] / cells;
  form.split = joined(joined({to_batch ? x.shape()[0] : form.shape[0]}, form.split),
                      {volume(x.shape(), axes + 1, x.rank())});
  form.order.push_back(0);
  for (std::int64_t axis = 0; axis <= axes; ++axis) form.order.push_back((2 * axis) + 1);
  return form;
}

Tensor space_to_batch(const Call& call, const Interleaving& form) {
  return transposed(filled_margins(call, form.margins).reshaped(form.split), form.order)
      .reshaped(form.shape);
}

Tensor batch_to_space(const Call& call, const Interleaving& form) {
  Shape batch;
  Integers back(form.order.size());
  for (const std::int64_t axis : form.order) {
    back[axis] = std::ssize(batch);
    batch.push_back(form.split[axis]);
  }
  Shape whole = form.shape;
  for (std::size_t axis = 0; axis < whole.size(); ++axis)
    whole[axis] += form.margins.before[axis] + form.margins.after[axis];
  const Tensor image = transposed(call.input(0).reshaped(batch), back).reshaped(whole);
  const Strides strides = dense_strides(whole);
  return strided_copy(image, form.shape, strides,
                      std::inner_product(strides.begin(), strides.end(),
                                         form.margins.before.begin(), std::int64_t{0}));
}

}  // namespace

void add_movement(Entries& entries) {
  entries.add<concatenation_shape, concatenation>("CONCATENATION", "Concat");
  entries.add<packed_shape, packed>("PACK", "Concat");
  entries.add<shapes_of_parts, cut_into_parts>("SPLIT", "Split").roles = {kSetting, kData,
                                                                          kSetting};
  entries.add<shapes_of_parts, cut_into_parts>("SPLIT_V", "Split");
  entries.add<shapes_of_parts, cut_into_parts>("UNPACK", "Split");
  entries.add<padding_of, filled_margins>("PAD", "Pad");
  entries.add<padding_of, filled_margins>("PADV2", "Pad");
  entries.add<padding_of, mirrored_margins>("MIRROR_PAD", "Pad");
  entries.add<interleaving_of, space_to_batch>("SPACE_TO_BATCH_ND", {kMovement, kReordersAxes});
  entries.add<interleaving_of, batch_to_space>("BATCH_TO_SPACE_ND", {kMovement, kReordersAxes});
}

}  // namespace opfit::ops::lite
