// Operators that read or change a shape and leave the elements where they are.
#include <algorithm>

#include "core/ops/cast.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Tensor shape(const Call& call) {
  const Tensor& x = call.input(0);
  const auto [begin, end] = measured_axes(call.node, x.rank());
  return Tensor::of<std::int64_t>({end - begin}, extents(x.shape(), begin, end));
}

Tensor size(const Call& call) { return scalar(call.input(0).size()); }

Tensor reshape(const Call& call) {
  const Tensor& x = call.input(0);
  Shape shape = call.required_list("shape", 1);
  if (call.node.integer("allowzero", 0) == 0) {
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (shape[axis] == 0) shape[axis] = x.shape()[checked_axis(axis, x.rank())];
    }
  }
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    const std::int64_t others = element_count(shape).value_or(0);
    *open = others > 0 && x.size() % others == 0 ? x.size() / others : -1;
  }
  return x.reshaped(shape);
}

Tensor flatten(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.node.integer("axis", 1) == x.rank() ? x.rank() : call.axis(1);
  return x.reshaped({volume(x.shape(), 0, axis), volume(x.shape(), axis, x.rank())});
}

Tensor squeeze(const Call& call) {
  constexpr std::int64_t kDropped = -1;
  const Tensor& x = call.input(0);
  const Integers axes = checked_axes(call.list("axes", 1).value_or(Integers{}), x.rank());
  Shape shape = x.shape();
  for (const std::int64_t axis : axes) {
    if (shape[axis] != 1) fail("cannot squeeze axis {} of {}", axis, listed(x.shape()));
    shape[axis] = kDropped;
  }
  std::erase(shape, axes.empty() ? 1 : kDropped);
  return x.reshaped(shape);
}

Tensor unsqueeze(const Call& call) {
  const Tensor& x = call.input(0);
  Integers axes = call.required_list("axes", 1);
  axes = checked_axes(axes, x.rank() + std::ssize(axes));
  std::ranges::sort(axes);
  Shape shape = x.shape();
  for (const std::int64_t axis : axes) shape.insert(shape.begin() + axis, 1);
  return x.reshaped(shape);
}

// A product of extents, in which equal symbols can cancel.
struct DimProduct {
  Shape numbers;
  Dims open;

  void multiply(const Dim& dim) {
    if (dim.size) {
      numbers.push_back(*dim.size);
    } else {
      open.push_back(dim);
    }
  }

  bool cancel(const Dim& dim) {
    const auto found = std::ranges::find(open, dim);
    if (dim.symbol.empty() || found == open.end()) return false;
    open.erase(found);
    return true;
  }
};

// The extent that a -1 stands for; `wanted` holds the other extents.
Dim remaining_extent(DimProduct held, const DimProduct& wanted) {
  for (const Dim& dim : wanted.open) {
    if (!held.cancel(dim)) return {};
  }
  const std::optional<std::int64_t> total = element_count(held.numbers);
  const std::optional<std::int64_t> part = element_count(wanted.numbers);
  if (!total || part.value_or(0) == 0 || *total % *part != 0) return {};
  if (held.open.empty()) return {*total / *part};
  return held.open.size() == 1 && total == part ? held.open[0] : Dim{};
}

std::optional<Dims> requested_shape(const Signature& call) {
  if (!call.has(1)) return std::nullopt;
  if (const std::optional<Tensor> shape = call.constant(1)) {
    return Type::of(DType::kUnknown, shape->to_integers()).dims;
  }
  const Dims* partial = call.inputs.partial_value(1);
  return partial != nullptr ? std::optional(*partial) : std::nullopt;
}

std::optional<Dims> reshape_shape(const Signature& call) {
  const Dims* input = call.dims(0);
  const std::optional<Dims> requested = requested_shape(call);
  if (input == nullptr || !requested) return std::nullopt;
  Dims dims = *requested;
  DimProduct held;
  DimProduct wanted;
  std::vector<bool> copied(input->size());
  Dim* inferred = nullptr;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis].size == 0 && call.node.integer("allowzero", 0) == 0 && axis < input->size()) {
      dims[axis] = (*input)[axis];
      copied[axis] = !dims[axis].size;
      if (copied[axis]) continue;
    }
    if (dims[axis].size == -1 && inferred == nullptr) {
      inferred = &dims[axis];
    } else {
      wanted.multiply(dims[axis]);
    }
  }
  for (std::size_t axis = 0; axis < input->size(); ++axis) {
    if (!copied[axis]) held.multiply((*input)[axis]);
  }
  if (inferred != nullptr) *inferred = remaining_extent(held, wanted);
  const Type before{DType::kUnknown, *input};
  const Type after{DType::kUnknown, dims};
  const bool is_settled = before.elements().value_or(0) > 0 && wanted.open.empty();
  if (!element_count(wanted.numbers) || (is_settled && before.elements() != after.elements())) {
    fail("it cannot reshape {} to {}", to_string(*input), to_string(*requested));
  }
  return dims;
}

// No axes at all mean every extent of 1.
Ranks squeezed_rank(const Signature& call) {
  const Rank axes = call.type(1).elements();
  return {axes == 0 ? Rank() : rank_difference(call.rank(0), axes)};
}

Ranks unsqueezed_rank(const Signature& call) {
  return {rank_sum(call.rank(0), call.type(1).elements())};
}

}  // namespace

void add_shape_operators(Table& table) {
  const auto reshaping = [](RankRule ranks, ShapeRule rule = nullptr) {
    return Traits{.family = kMovement, .properties = kReordersAxes, .shape = rule, .ranks = ranks};
  };
  table.add("Shape", shape, {.family = kMeasure, .roles = {kSetting}, .ranks = fixed_ranks<1>});
  table.add("Size", size, {.family = kMeasure, .roles = {kSetting}, .ranks = fixed_ranks<0>});
  table.add("Reshape", reshape, reshaping(listed_rank<1>, reshape_shape));
  table.add("Flatten", flatten, reshaping(fixed_ranks<2>));
  table.add("Squeeze", squeeze, reshaping(squeezed_rank));
  table.add("Unsqueeze", unsqueeze, reshaping(unsqueezed_rank));
}

}  // namespace opfit::ops
