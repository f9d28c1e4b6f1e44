// Operators on sequences and optionals.

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

using Items = std::vector<Tensor>;

std::span<const Tensor> items_of(const Call& call) {
  if (!call.input(0).is_sequence()) fail("the first input must be a sequence");
  return call.input(0).items();
}

const Tensor& tensor_at(const Call& call, std::size_t index) {
  const Tensor& tensor = call.input(index);
  if (!is_computable(tensor.type())) fail("input {} must be a tensor of numbers", index);
  return tensor;
}

std::int64_t position_at(const Call& call, std::size_t index, std::int64_t otherwise) {
  const Tensor* position = call.optional(index);
  return position == nullptr ? otherwise : integer_of(*position, "the position");
}

Tensor empty(const Call& /*call*/) { return Tensor::sequence({}); }

Tensor construct(const Call& call) {
  Items items;
  for (std::size_t index = 0; index < call.inputs.size(); ++index) {
    require_same_type(call.input(0), items.emplace_back(tensor_at(call, index)));
  }
  return Tensor::sequence(std::move(items));
}

Tensor length(const Call& call) { return scalar<std::int64_t>(std::ssize(items_of(call))); }

Tensor item_at(const Call& call) {
  const std::span<const Tensor> items = items_of(call);
  return items[checked_index(integer_of(call.input(1), "the position"), std::ssize(items))];
}

Tensor insert(const Call& call) {
  const std::span<const Tensor> before = items_of(call);
  const Tensor& item = tensor_at(call, 1);
  if (!before.empty()) require_same_type(before.front(), item);
  const std::int64_t count = std::ssize(before);
  const std::int64_t position = position_at(call, 2, count);
  Items items(before.begin(), before.end());
  items.insert(items.begin() + (position == count ? count : checked_index(position, count)), item);
  return Tensor::sequence(std::move(items));
}

Tensor erase(const Call& call) {
  const std::span<const Tensor> before = items_of(call);
  Items items(before.begin(), before.end());
  items.erase(items.begin() + checked_index(position_at(call, 1, -1), std::ssize(items)));
  return Tensor::sequence(std::move(items));
}

Tensor concat_from_sequence(const Call& call) {
  const std::span<const Tensor> items = items_of(call);
  if (items.empty()) fail("an empty sequence cannot be joined");
  const std::int64_t axis = call.required_integer("axis");
  const std::int64_t rank = items.front().rank();
  return call.node.integer("new_axis", 0) != 0 ? stacked(items, checked_axis(axis, rank + 1))
                                               : concatenated(items, checked_axis(axis, rank));
}

Integers part_sizes(const Tensor* split, std::int64_t extent) {
  if (split != nullptr && split->rank() != 0) {
    Integers sizes = integers_of(*split, "split");
    require_parts(sizes, extent);
    return sizes;
  }
  const std::int64_t size = split == nullptr ? 1 : integer_of(*split, "split");
  if (size < 1) fail("split is {}, but must be positive", size);
  Integers sizes(extent / size, size);
  if (extent % size != 0) sizes.push_back(extent % size);
  return sizes;
}

Tensor split_to_sequence(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  Items parts = split_up(x, axis, part_sizes(call.optional(1), x.shape()[axis]));
  if (call.optional(1) == nullptr && call.node.integer("keepdims", 1) == 0) {
    Shape shape = x.shape();
    shape.erase(shape.begin() + axis);
    for (Tensor& part : parts) part = part.reshaped(shape);
  }
  return Tensor::sequence(std::move(parts));
}

Tensor optional(const Call& call) { return call.optional(0) != nullptr ? call.input(0) : Tensor(); }

Tensor has_element(const Call& call) { return scalar(!optional(call).is_nothing()); }

Tensor get_element(const Call& call) {
  if (call.input(0).is_nothing()) fail("the optional is empty");
  return call.input(0);
}

}  // namespace

void add_sequence_operators(Table& table) {
  table.add("SequenceEmpty", empty, {kContainer});
  table.add("SequenceConstruct", construct, {kContainer});
  table.add("SequenceLength", length, {.family = kContainer, .ranks = fixed_ranks<0>});
  table.add("SequenceAt", item_at, {kContainer});
  table.add("SequenceInsert", insert, {kContainer});
  table.add("SequenceErase", erase, {kContainer});
  table.add("ConcatFromSequence", concat_from_sequence, {kContainer});
  table.add("SplitToSequence", split_to_sequence, {.properties = kMindsType, .growth = 2});
  table.add("Optional", optional, {kContainer});
  table.add("OptionalHasElement", has_element, {kContainer});
  table.add("OptionalGetElement", get_element, {kContainer});
}

}  // namespace opfit::ops
