// Operators that copy elements in a regular pattern.
#include <algorithm>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Tensor transpose(const Call& call) {
  const Tensor& x = call.input(0);
  Integers order = call.node.integers("perm");
  if (order.empty()) {
    order = first_integers(x.rank());
    std::ranges::reverse(order);
  }
  require_rank(x, std::ssize(order), "the input of this permutation");
  return transposed(x, checked_axes(order, x.rank()));
}

Tensor expand(const Call& call) {
  const Tensor& x = call.input(0);
  return expanded(x, broadcast_shape(x.shape(), integers_of(call.input(1), "shape")));
}

Tensor tile(const Call& call) {
  const Tensor& x = call.input(0);
  const Integers repeats = integers_of(call.input(1), "repeats");
  require_rank(x, std::ssize(repeats), "the input of these repeats");
  Shape spaced;
  Shape repeated;
  Shape merged;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    const std::int64_t extent = x.shape()[axis];
    spaced.insert(spaced.end(), {1, extent});
    repeated.insert(repeated.end(), {repeats[axis], extent});
    merged.push_back(checked_product(repeats[axis], extent));
  }
  return expanded(x.reshaped(spaced), repeated).reshaped(merged);
}

Tensor concat(const Call& call) {
  const std::int64_t axis = checked_axis(call.required_integer("axis"), call.input(0).rank());
  std::vector<Tensor> parts;
  parts.reserve(call.inputs.size());
  for (std::size_t index = 0; index < call.inputs.size(); ++index) {
    parts.push_back(call.input(index));
  }
  return concatenated(parts, axis);
}

Integers split_sizes(const Call& call, std::int64_t extent) {
  const std::int64_t parts = std::ssize(call.node.outputs);
  if (parts == 0 || call.node.integer("num_outputs", parts) != parts) {
    fail("num_outputs is not the number of outputs");
  }
  Integers sizes = call.list("split", 1).value_or(Integers{});
  if (sizes.empty()) {
    sizes.assign(parts, (extent + parts - 1) / parts);
    if (call.node.opset >= 18) sizes.back() = extent - (sizes.front() * (parts - 1));
  }
  std::int64_t total = 0;
  for (const std::int64_t size : sizes) total = checked_sum(total, size);
  if (std::ssize(sizes) != parts || total != extent || std::ranges::min(sizes) < 0) {
    fail("cannot split an extent of {} into {} outputs of {}", extent, parts, listed(sizes));
  }
  return sizes;
}

Outputs split(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  return split_up(x, axis, split_sizes(call, x.shape()[axis]));
}

struct Stretch {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t step = 1;
};

Stretch clamped_stretch(std::int64_t start, std::int64_t end, std::int64_t step,
                        std::int64_t extent) {
  if (step == 0) fail("a step is zero");
  if (extent == 0) return {};
  step = std::clamp(step, -extent, extent);
  const std::int64_t backwards = step < 0 ? 1 : 0;
  start = std::clamp<std::int64_t>(start < 0 ? start + extent : start, 0, extent - backwards);
  end = std::clamp(end < 0 ? end + extent : end, -backwards, extent - backwards);
  const std::int64_t count = (end - start + step + (step < 0 ? 1 : -1)) / step;
  return {.first = start, .count = std::max<std::int64_t>(count, 0), .step = step};
}

Tensor slice(const Call& call) {
  const Tensor& x = call.input(0);
  const Integers starts = call.required_list("starts", 1);
  const Integers ends = call.required_list("ends", 2);
  const std::size_t count = starts.size();
  const Integers axes =
      checked_axes(call.list("axes", 3).value_or(first_integers(std::ssize(starts))), x.rank());
  const Integers steps = call.list("steps", 4).value_or(Integers(count, 1));
  if (ends.size() != count || axes.size() != count || steps.size() != count) {
    fail("starts, ends, axes and steps differ in length");
  }
  Shape shape = x.shape();
  Strides strides = dense_strides(shape);
  std::int64_t first = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const std::int64_t axis = axes[index];
    const Stretch stretch = clamped_stretch(starts[index], ends[index], steps[index], shape[axis]);
    first += stretch.first * strides[axis];
    shape[axis] = stretch.count;
    strides[axis] *= stretch.step;
  }
  return strided_copy(x, shape, strides, first);
}

// Negative padding crops first, and what is left is padded.
Integers padded_indices(std::string_view mode, std::int64_t extent, std::int64_t before,
                        std::int64_t after) {
  const std::int64_t total = checked_sum(checked_sum(extent, before), after);
  if (total < 0 || before < -extent || after < -extent) {
    fail("pads of {} and {} remove more than an extent of {}", before, after, extent);
  }
  const std::int64_t first = std::max<std::int64_t>(-before, 0);
  const std::int64_t kept = extent - first + std::min<std::int64_t>(after, 0);
  Integers indices(total);
  std::int64_t position = -std::max<std::int64_t>(before, 0);
  for (std::int64_t& index : indices) {
    index = position >= 0 && position < kept ? position : padding_source(mode, position, kept);
    if (index != kOutside) index += first;
    ++position;
  }
  return indices;
}

Tensor pad(const Call& call) {
  Tensor y = call.input(0);
  const std::string_view mode = choice(call.node, "mode", {"constant", "edge", "reflect", "wrap"});
  const Integers pads = call.required_list("pads", 1);
  const Integers axes =
      checked_axes(call.list("axes", 3).value_or(first_integers(y.rank())), y.rank());
  if (pads.size() != 2 * axes.size()) fail("{} pads do not fit {} axes", pads.size(), axes.size());
  const Tensor* given = call.optional(2);
  const Tensor fill = given != nullptr && given->size() != 0
                          ? scalar_of(*given, "constant_value")
                          : cast(scalar(call.node.real("value", 0)), y.type());
  require_same_type(y, fill);
  for (std::size_t index = axes.size(); index-- > 0;) {
    const std::int64_t before = pads[index];
    const std::int64_t after = pads[index + axes.size()];
    if (before == 0 && after == 0) continue;
    y = taken(y, axes[index], padded_indices(mode, y.shape()[axes[index]], before, after), &fill);
  }
  return y;
}

std::int64_t block_size(const Call& call) {
  require_rank(call.input(0), 4, "the input");
  const std::int64_t block = call.required_integer("blocksize");
  if (block < 1) fail("blocksize is {}, but must be positive", block);
  return block;
}

std::int64_t whole_blocks(std::int64_t extent, std::int64_t block) {
  if (extent % block != 0) fail("an extent of {} is not a multiple of {}", extent, block);
  return extent / block;
}

Tensor depth_to_space(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t block = block_size(call);
  const Shape& in = x.shape();
  const std::int64_t depth = whole_blocks(in[1], checked_product(block, block));
  const std::string_view mode = choice(call.node, "mode", {"DCR", "CRD"});
  const Tensor y =
      mode == "DCR"
          ? transposed(x.reshaped({in[0], block, block, depth, in[2], in[3]}), {0, 3, 4, 1, 5, 2})
          : transposed(x.reshaped({in[0], depth, block, block, in[2], in[3]}), {0, 1, 4, 2, 5, 3});
  return y.reshaped({in[0], depth, checked_product(in[2], block), checked_product(in[3], block)});
}

Tensor space_to_depth(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t block = block_size(call);
  const Shape& in = x.shape();
  const std::int64_t height = whole_blocks(in[2], block);
  const std::int64_t width = whole_blocks(in[3], block);
  const std::int64_t depth = checked_product(in[1], checked_product(block, block));
  return transposed(x.reshaped({in[0], in[1], height, block, width, block}), {0, 3, 5, 1, 2, 4})
      .reshaped({in[0], depth, height, width});
}

Tensor trilu(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  const std::int64_t rows = x.shape()[x.rank() - 2];
  const std::int64_t columns = x.shape().back();
  const Tensor* given = call.optional(1);
  const std::int64_t diagonal = given == nullptr ? 0 : integer_of(*given, "k");
  const bool upper = call.node.integer("upper", 1) != 0;
  Tensor y = copy_of(x);
  const std::size_t width = y.element_bytes();
  for (std::int64_t index = 0; index < y.size(); ++index) {
    const std::int64_t offset = (index % columns) - (index / columns % rows);
    if (upper ? offset < diagonal : offset > diagonal) {
      std::ranges::fill(y.mutable_bytes().subspan(index * width, width), std::byte{});
    }
  }
  return y;
}

Ranks transposed_rank(const Signature& call) {
  const Integers order = call.node.integers("perm");
  return {order.empty() ? Rank() : std::ssize(order)};
}

Ranks expanded_rank(const Signature& call) {
  const Rank wanted = call.type(1).elements();
  return {call.rank(0) && wanted ? std::max(call.rank(0), wanted) : Rank()};
}

Ranks tiled_rank(const Signature& call) {
  return {call.rank(0) ? call.rank(0) : call.type(1).elements()};
}

Ranks padded_rank(const Signature& call) {
  const Rank pads = call.type(1).elements();
  return {call.rank(0) || !pads || call.has(3) ? call.rank(0) : *pads / 2};
}

// onnx's inference adds the extents in 32 bits, which is right for all but these.
std::optional<Dims> long_concat_shape(const Signature& call) {
  const std::int64_t axis = call.node.integer("axis", 0);
  std::int64_t total = 0;
  for (std::size_t index = 0; index < call.inputs.size(); ++index) {
    const std::optional<std::int64_t> extent = call.type(index).extent(axis);
    if (!extent) return std::nullopt;
    if (__builtin_add_overflow(total, *extent, &total)) fail("its size overflows");
  }
  if (total <= INT32_MAX) return std::nullopt;
  Dims dims = *call.dims(0);
  dims[checked_axis(axis, std::ssize(dims))] = {total};
  return dims;
}

std::optional<Dims> slice_shape(const Signature& call) {
  const Dims* input = call.dims(0);
  if (input == nullptr) return std::nullopt;
  // onnx's inference leaves every extent open if one of these attributes is negative.
  if (call.node.opset < 10) {
    const Shape starts = call.node.integers("starts");
    const auto* axes = call.node.find<Shape>("axes");
    return sliced_dims(*input, axes != nullptr ? *axes : first_integers(std::ssize(starts)), starts,
                       call.node.integers("ends"));
  }
  // Bounds that are only known at run time still leave the other axes as they are.
  const std::optional<Shape> axes = call.integers(3);
  const auto is_outside = [&](std::int64_t axis) {
    return axis < -*call.rank(0) || axis >= *call.rank(0);
  };
  if (!axes || (call.constant(1) && call.constant(2)) || std::ranges::any_of(*axes, is_outside))
    return std::nullopt;
  return sliced_dims(*input, *axes, {}, {});
}

}  // namespace

void add_movement_operators(Table& table) {
  table.add("Transpose", transpose,
            {.family = kMovement, .properties = kReordersAxes, .ranks = transposed_rank});
  table.add("Expand", expand, {.family = kMovement, .ranks = expanded_rank});
  table.add("Tile", tile, {.family = kMovement, .ranks = tiled_rank});
  table.add("Concat", concat,
            {.family = kMovement,
             .roles = {kData},
             .shape = long_concat_shape,
             .ranks = shared_rank<kAbsent>});
  table.add("Split", split, {.family = kMovement, .ranks = shared_rank<>});
  table.add("Slice", slice, {.family = kMovement, .shape = slice_shape, .ranks = shared_rank<>});
  table.add("Pad", pad, {.properties = kKeepsFormat, .ranks = padded_rank});
  constexpr Traits kOfBlocks{
      .family = kMovement, .properties = kTakesMaps, .ranks = fixed_ranks<4>};
  table.add("DepthToSpace", depth_to_space, kOfBlocks);
  table.add("SpaceToDepth", space_to_depth, kOfBlocks);
  table.add("Trilu", trilu);
}

}  // namespace opfit::ops
