// Operators that move elements.
#include <algorithm>

#include "core/ops/rearrange.h"
#include "transform/convert/from_tflite/rules.h"

namespace opfit::conversion::from_tflite {
namespace {

Held reshape(LiteNode& from) { return from.copied(0); }

Held transpose(LiteNode& from) {
  const Held x = from.copied(0);
  return from.out.transposed(x, ops::checked_axes(from.integers(1), x.rank()));
}

Held concatenation(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Shape shape = from.shape();
  const bool is_pack = from.node().op == "PACK";
  const std::int64_t axis = ops::checked_axis(from.node().integer("axis", 0), std::ssize(shape));
  Shape layer = shape;
  layer[axis] = 1;
  Helds parts;
  for (std::size_t index = 0; index < from.node().inputs.size(); ++index)
    parts.push_back(is_pack ? reshaped(from.copied(index), layer) : from.input(index));
  const Order order = out.order_for(parts);
  for (Held& x : parts) x = out.transposed(x, order);
  return out.transposed(out.add("Concat", parts, {permuted(shape, order), from.format()},
                                {{"axis", place_of(axis, order)}}),
                        inverse(order));
}

Held split(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Node& node = from.node();
  const Held x = from.copied(node.op == "SPLIT" ? 1 : 0);
  const std::int64_t axis = node.op == "UNPACK"
                                ? ops::checked_axis(node.integer("axis", 0), x.rank())
                                : from.axis(node.op == "SPLIT" ? 0 : 2, x.rank());
  const Order order = out.order_for({x});
  Shape sizes;
  std::vector<Assembly::Result> results;
  for (std::size_t index = 0; index < node.outputs.size(); ++index) {
    Shape shape = x.shape();
    sizes.push_back(shape[axis] = node.op == "UNPACK" ? 1 : from.shape(index)[axis]);
    results.push_back({permuted(shape, order), from.format(index)});
  }
  const Helds parts = out.add_giving("Split", {out.transposed(x, order), out.int64s(sizes)},
                                     results, {{"axis", place_of(axis, order)}});
  for (std::size_t index = 0; index < parts.size(); ++index)
    from.give(out.transposed(parts[index], inverse(order)), index);
  return {};
}

Held slice(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Held x = from.copied(0);
  if (from.is_constant(1)) return out.sliced(x, from.integers(1), from.shape(), Shape(x.rank(), 1));
  if (std::ranges::count(from.integers(2), -1) > 0)
    refuse("SLICE whose size is only known at run time");
  const Held starts = out.as(from.input(1), {DType::kInt64});
  const Held ends = out.broadcast("Add", {starts, out.int64s(from.shape())}, starts.format);
  return out.add("Slice", {x, starts, ends}, {from.shape(), x.format});
}

// The axes of 1 that it adds or drops are left to the result's shape.
Held strided_slice(LiteNode& from) {
  const Node& node = from.node();
  const Held x = from.copied(0);
  const Shape starts = from.integers(1);
  const Shape ends = from.integers(2);
  const Shape strides = from.integers(3);
  const auto is_set = [&](std::string_view mask, std::size_t at) {
    return ((node.integer(mask, 0) >> at) & 1) != 0;
  };
  std::int64_t named = 0;
  for (std::size_t at = 0; at < starts.size(); ++at)
    named += is_set("ellipsis_mask", at) || is_set("new_axis_mask", at) ? 0 : 1;
  Shape begins(x.rank());
  Shape sizes = x.shape();
  Shape steps(x.rank(), 1);
  std::int64_t axis = 0;
  for (std::size_t at = 0; at < starts.size() && axis < x.rank(); ++at) {
    if (is_set("ellipsis_mask", at)) axis += x.rank() - named;
    if (is_set("ellipsis_mask", at) || is_set("new_axis_mask", at)) continue;
    const std::int64_t extent = x.shape()[axis];
    const std::int64_t step = strides.at(at);
    if (step == 0) refuse("STRIDED_SLICE with a stride of 0");
    const std::int64_t back = step < 0 ? 1 : 0;
    const auto bound = [&](std::int64_t index) {
      return std::clamp(index < 0 ? index + extent : index, -back, extent - back);
    };
    begins[axis] = is_set("begin_mask", at) ? back * (extent - 1) : bound(starts[at]);
    const std::int64_t stated = ends.at(at) + (node.integer("offset", 0) != 0 ? begins[axis] : 0);
    const std::int64_t end = is_set("end_mask", at) ? (step < 0 ? -1 : extent) : bound(stated);
    sizes[axis] =
        is_set("shrink_axis_mask", at)
            ? 1
            : std::max<std::int64_t>((end - begins[axis] + step + (2 * back) - 1) / step, 0);
    steps[axis++] = step;
  }
  return from.out.sliced(x, begins, sizes, steps);
}

Held reverse(LiteNode& from) {
  const Held x = from.copied(0);
  Shape begins(x.rank());
  Shape steps(x.rank(), 1);
  for (const std::int64_t axis : ops::checked_axes(from.integers(1), x.rank())) {
    begins[axis] = x.shape()[axis] - 1;
    steps[axis] = -1;
  }
  return from.out.sliced(x, begins, x.shape(), steps);
}

// `amounts` has two for each axis. An absent `value` is 0.
Held padded(OnnxAssembly& out, const Held& x, const Shape& amounts, const std::string& mode,
            const Held& value = {}) {
  if (std::ranges::count(amounts, 0) == std::ssize(amounts)) return x;
  const Order order = out.order_for({x});
  Shape pads(2 * x.rank());
  Shape shape = permuted(x.shape(), order);
  for (std::int64_t place = 0; place < x.rank(); ++place) {
    pads[place] = amounts.at(2 * order[place]);
    pads[x.rank() + place] = amounts.at((2 * order[place]) + 1);
    shape[place] += pads[place] + pads[x.rank() + place];
  }
  Helds inputs{out.transposed(x, order), out.int64s(pads)};
  if (!value.is_absent())
    inputs.push_back(reshaped(out.is_constant(value) ? out.constant(out.reals(value)) : value, {}));
  return out.transposed(out.add("Pad", inputs, {shape, x.format}, {{"mode", mode}}),
                        inverse(order));
}

Held pad(LiteNode& from) {
  return padded(from.out, from.copied(0), from.integers(1), "constant",
                from.has(2) ? from.copied(2) : Held{});
}

Held mirror_pad(LiteNode& from) {
  OnnxAssembly& out = from.out;
  Held x = from.copied(0);
  const Shape amounts = from.integers(1);
  const bool repeats_edge = from.node().text("mode", "REFLECT") == "SYMMETRIC";
  if (!repeats_edge || std::ranges::max(amounts) <= 1)
    return padded(out, x, amounts, repeats_edge ? "edge" : "reflect");
  const Order order = out.order_for({x});
  x = out.transposed(x, order);
  for (std::int64_t place = 0; place < x.rank(); ++place) {
    Shape shape = x.shape();
    const std::int64_t extent = shape[place];
    Shape sources;
    for (std::int64_t at = -amounts.at(2 * order[place]);
         at < extent + amounts.at((2 * order[place]) + 1); ++at)
      sources.push_back(at < 0 ? -at - 1 : at < extent ? at : (2 * extent) - at - 1);
    shape[place] = std::ssize(sources);
    if (shape[place] > extent)
      x = out.add("Gather", {x, out.int64s(sources)}, {shape, x.format}, {{"axis", place}});
  }
  return out.transposed(x, inverse(order));
}

Held repeat(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Shape shape = from.shape();
  Held x = with_rank(from.copied(from.node().op == "FILL" ? 1 : 0), std::ssize(shape));
  if (x.shape() == shape || x.size() == 0) return x;
  const bool is_tile = from.node().op == "TILE";
  const Order order = out.order_for({x});
  Shape setting;
  for (const std::int64_t axis : order)
    setting.push_back(shape[axis] / (is_tile ? x.shape()[axis] : 1));
  return out.transposed(
      out.add(is_tile ? "Tile" : "Expand", {out.transposed(x, order), out.int64s(setting)},
              {permuted(shape, order), x.format}),
      inverse(order));
}

Held indices_of(LiteNode& from, std::size_t index) {
  return from.out.relabelled(from.input(index), {DType::kInt64});
}

Held gather(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Held x = from.copied(0);
  const Held indices = indices_of(from, 1);
  const std::int64_t axis = ops::checked_axis(from.node().integer("axis", 0), x.rank());
  std::int64_t batches = from.node().integer("batch_dims", 0);
  if (batches < 0) batches += indices.rank();
  if (batches != 0 && batches != axis) refuse("GATHER with batch_dims that end before its axis");
  if (batches != 0)
    return out.add("GatherND", {x, reshaped(indices, ops::joined(indices.shape(), {1}))},
                   {from.shape(), x.format}, {{"batch_dims", batches}});
  if (indices.rank() != 1)
    return out.add("Gather", {x, indices}, {from.shape(), x.format}, {{"axis", axis}});
  const Order order = out.order_for({x});
  return out.transposed(
      out.add("Gather", {out.transposed(x, order), indices},
              {permuted(from.shape(), order), x.format}, {{"axis", place_of(axis, order)}}),
      inverse(order));
}

Held gather_nd(LiteNode& from) {
  return from.out.add("GatherND", {from.copied(0), indices_of(from, 1)},
                      {from.shape(), from.format()});
}

Held embedding(LiteNode& from) {
  return from.out.add("Gather", {from.input(1), indices_of(from, 0)},
                      {from.shape(), from.format()});
}

Held scatter(LiteNode& from) {
  const Held updates = from.copied(1);
  const Held zeros = from.out.constant(Tensor(unrounded(updates.format).type, from.shape()));
  return from.out.add("ScatterND", {zeros, indices_of(from, 0), updates},
                      {from.shape(), from.format()}, {{"reduction", std::string("add")}});
}

// By comparison, since ONNX's own counts negative indices from the back.
Held one_hot(LiteNode& from) {
  OnnxAssembly& out = from.out;
  Shape shape = from.shape();
  const std::int64_t axis = ops::checked_axis(from.node().integer("axis", 0), std::ssize(shape));
  const Held classes = reshaped(out.int64s(ops::first_integers(shape[axis])),
                                ops::joined({shape[axis]}, Shape(shape.size() - axis - 1, 1)));
  shape[axis] = 1;
  const Held is_hot =
      out.broadcast("Equal", {reshaped(indices_of(from, 0), shape), classes}, {DType::kBool});
  return out.broadcast("Where", {is_hot, from.copied(2), from.copied(3)}, from.format());
}

// Dilated convolutions come as one between these two.
Held between_space_and_batch(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Shape blocks = from.integers(1);
  const std::int64_t axes = std::ssize(blocks);
  const Shape amounts = ops::joined(ops::joined({0, 0}, from.integers(2)), {0, 0});
  const Held x = from.copied(0);
  if (x.rank() != axes + 2) refuse(from.node().op + " with more than one axis of channels");
  const bool is_to_batch = from.node().op == "SPACE_TO_BATCH_ND";
  const Shape batched = is_to_batch ? from.shape() : x.shape();
  // From [batch, rows, row in the block, ..., channels] to the places in the block, first.
  Shape parts{batched[0] / ops::volume(blocks, 0, axes)};
  Shape spread = parts;
  Order order(2 * axes + 2);
  for (std::int64_t axis = 0; axis < axes; ++axis) {
    parts.insert(parts.end(), {batched[axis + 1], blocks[axis]});
    spread.push_back(batched[axis + 1] * blocks[axis]);
    order[axis] = (2 * axis) + 2;
    order[axes + 1 + axis] = (2 * axis) + 1;
  }
  order.back() = std::ssize(parts);
  parts.push_back(batched.back());
  spread.push_back(batched.back());
  if (is_to_batch)
    return out.transposed(reshaped(padded(out, x, amounts, "constant"), parts), order);
  const Held whole =
      reshaped(out.transposed(reshaped(x, permuted(parts, order)), inverse(order)), spread);
  Shape begins;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) begins.push_back(amounts.at(2 * axis));
  return out.sliced(whole, begins, from.shape(), Shape(x.rank(), 1));
}

Held reverse_sequence(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Held x = from.copied(0);
  Order order = ops::checked_axes(
      {from.node().integer("seq_dim", 0), from.node().integer("batch_dim", 0)}, x.rank());
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (axis != order[0] && axis != order[1]) order.push_back(axis);
  }
  return out.transposed(out.add("ReverseSequence", {out.transposed(x, order), indices_of(from, 1)},
                                {permuted(x.shape(), order), x.format}),
                        inverse(order));
}

}  // namespace

void add_movements(Rules& rules) {
  rules.insert({{"BATCH_TO_SPACE_ND", between_space_and_batch},
                {"BROADCAST_TO", repeat},
                {"CONCATENATION", concatenation},
                {"EMBEDDING_LOOKUP", embedding},
                {"EXPAND_DIMS", reshape},
                {"FILL", repeat},
                {"GATHER", gather},
                {"GATHER_ND", gather_nd},
                {"MIRROR_PAD", mirror_pad},
                {"ONE_HOT", one_hot},
                {"PACK", concatenation},
                {"PAD", pad},
                {"PADV2", pad},
                {"RESHAPE", reshape},
                {"REVERSE_SEQUENCE", reverse_sequence},
                {"REVERSE_V2", reverse},
                {"SCATTER_ND", scatter},
                {"SLICE", slice},
                {"SPACE_TO_BATCH_ND", between_space_and_batch},
                {"SPLIT", split},
                {"SPLIT_V", split},
                {"SQUEEZE", reshape},
                {"STRIDED_SLICE", strided_slice},
                {"TILE", repeat},
                {"TRANSPOSE", transpose},
                {"UNPACK", split}});
}

}  // namespace opfit::conversion::from_tflite
