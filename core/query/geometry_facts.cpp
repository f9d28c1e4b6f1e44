#include <algorithm>
#include <ranges>

#include "core/analysis/argument.h"
#include "core/ops/call.h"
#include "core/ops/resampling.h"
#include "core/ops/window.h"
#include "core/query/facts.h"

namespace opfit::query {
namespace {

const Dims* dims_of(const Scope& scope, const std::vector<Operand>& operands, std::size_t index) {
  if (index >= operands.size() || operands[index].value == kAbsent) return nullptr;
  const std::optional<Dims>& dims = scope.layers->analysis().type(operands[index].value).dims;
  return dims ? &*dims : nullptr;
}

const Dims* input_dims(const Scope& scope, LayerId id) {
  return dims_of(scope, (*scope.layers)[id].inputs, 0);
}

const ops::Window* window_at(const Scope& scope, LayerId id) {
  if (scope.window_owner != id) {
    scope.window_owner = id;
    scope.window.reset();
    const Layer& layer = (*scope.layers)[id];
    const Node& node = scope.layers->twin(id);
    const Dims* input = input_dims(scope, id);
    if (input == nullptr || scope.layers->analysis().fault(layer.node) != nullptr) return nullptr;
    const Dims* weights = layer.traits->is(ops::kConvolution) && !layer.twin
                              ? dims_of(scope, layer.inputs, 1)
                              : nullptr;
    scope.window = ops::window_of(
        *layer.traits, node,
        scope.layers->is_channels_last(id) ? ops::to_channels_first(*input) : *input, weights);
  }
  return scope.window ? &*scope.window : nullptr;
}

// A list that older opsets keep in an attribute and newer ones in an input. Empty if it is only
// known at run time.
std::optional<Shape> integer_list(const Scope& scope, LayerId id, std::string_view attribute,
                                  std::size_t input) {
  const Node& node = scope.layers->twin(id);
  if (node.find<StoredTensor>(attribute) != nullptr) return std::nullopt;
  if (node.attribute(attribute) != nullptr) return node.integers(attribute);
  return Argument(scope.layers->analysis(), node.input(input)).integers_or({});
}

// Empty if an axis is out of range.
std::optional<Shape> from_the_front(std::optional<Shape> axes, std::int64_t rank) {
  if (!axes) return axes;
  for (std::int64_t& axis : *axes) {
    if (axis < -rank || axis >= rank) return std::nullopt;
    if (axis < 0) axis += rank;
  }
  return axes;
}

bool is_reduction(const Layer& layer) {
  return layer.traits->is(ops::kReduction) || layer.traits->is(ops::kGlobalPool);
}

Shape spatial_axes(const Scope& scope, LayerId id, std::size_t rank) {
  Shape axes = ops::first_integers(std::max<std::size_t>(rank, 2) - 2);
  const bool is_map = scope.layers->is_feature_map((*scope.layers)[id].inputs[0].value);
  for (std::int64_t& axis : axes) axis += is_map ? 2 : 1;
  return axes;
}

std::optional<Shape> reduced_axes(const Scope& scope, LayerId id, std::size_t rank) {
  if ((*scope.layers)[id].traits->is(ops::kGlobalPool)) return spatial_axes(scope, id, rank);
  std::optional<Shape> axes = integer_list(scope, id, "axes", 1);
  if (axes && axes->empty() && scope.layers->twin(id).integer("noop_with_empty_axes", 0) == 0) {
    return ops::first_integers(rank);
  }
  return from_the_front(std::move(axes), static_cast<std::int64_t>(rank));
}

std::optional<Shape> sliced_axes(const Scope& scope, LayerId id, std::int64_t rank) {
  std::optional<Shape> axes = integer_list(scope, id, "axes", 3);
  if (axes && axes->empty()) {
    const std::optional<Shape> starts = integer_list(scope, id, "starts", 1);
    axes = starts ? std::optional(ops::first_integers(starts->size())) : std::nullopt;
  }
  return from_the_front(std::move(axes), rank);
}

// Spreads values given for some axes over all of them.
Datum for_each_axis(const std::optional<Shape>& axes, std::span<const std::int64_t> values,
                    std::size_t rank, std::int64_t otherwise) {
  if (!axes || axes->size() != values.size()) return {Unknown{}};
  Shape spread(rank, otherwise);
  for (std::size_t at = 0; at < values.size(); ++at) spread[(*axes)[at]] = values[at];
  return numbers(spread);
}

}  // namespace

Datum window_fact(const Scope& scope, LayerId id, Shape ops::Window::* member) {
  if (!(*scope.layers)[id].traits->has_window()) return {};
  const ops::Window* window = window_at(scope, id);
  return window != nullptr ? numbers(window->*member) : Datum{Unknown{}};
}

Datum pads_of(const Scope& scope, LayerId id, bool at_end) {
  const Dims* input = input_dims(scope, id);
  if ((*scope.layers)[id].op != "Pad") {
    Datum pads = window_fact(scope, id, at_end ? &ops::Window::pads_end : &ops::Window::pads_begin);
    const bool is_automatic = scope.layers->twin(id).text("auto_pad", "").starts_with("SAME");
    if (!is_automatic || !pads.is<List>()) return pads;
    const auto is_sized = [](const Dim& dim) { return dim.size.has_value(); };
    return std::ranges::all_of(*input | std::views::drop(1), is_sized) ? pads : Datum{Unknown{}};
  }
  const std::optional<Shape> pads = integer_list(scope, id, "pads", 1);
  std::optional<Shape> axes = integer_list(scope, id, "axes", 3);
  if (input == nullptr || !pads) return {Unknown{}};
  if (axes && axes->empty()) axes = ops::first_integers(input->size());
  const std::size_t half = pads->size() / 2;
  return for_each_axis(from_the_front(std::move(axes), std::ssize(*input)),
                       std::span(*pads).subspan(at_end ? half : 0, half), input->size(), 0);
}

Datum kernel_of(const Scope& scope, LayerId id) {
  if (!is_reduction((*scope.layers)[id])) return window_fact(scope, id, &ops::Window::kernel);
  const Dims* input = input_dims(scope, id);
  const auto reduced = input != nullptr ? reduced_axes(scope, id, input->size()) : std::nullopt;
  if (!reduced) return {Unknown{}};
  List kernel;
  for (const std::int64_t axis : spatial_axes(scope, id, input->size())) {
    kernel.push_back(std::ranges::count(*reduced, axis) > 0 ? extent_of((*input)[axis])
                                                            : number(1));
  }
  return {std::move(kernel)};
}

Datum axis_of(const Scope& scope, LayerId id) {
  Datum axis = attribute_of(scope, id, "axis");
  if (!axis.is<double>() || *axis.as<double>() >= 0) return axis;
  const Dims* input = input_dims(scope, id);
  return input != nullptr ? number(*axis.as<double>() + std::ssize(*input)) : Datum{Unknown{}};
}

Datum axes_of(const Scope& scope, LayerId id) {
  const std::string& op = (*scope.layers)[id].op;
  if (!is_reduction((*scope.layers)[id]) && op != "Slice") return {};
  const Dims* input = input_dims(scope, id);
  if (input == nullptr) return {Unknown{}};
  std::optional<Shape> axes = op == "Slice" ? sliced_axes(scope, id, std::ssize(*input))
                                            : reduced_axes(scope, id, input->size());
  if (!axes) return {Unknown{}};
  std::ranges::sort(*axes);
  return numbers(*axes);
}

Datum channel_axis_of(const Scope& scope, LayerId id) {
  const Layer& layer = (*scope.layers)[id];
  // Of operands that broadcast, the one with the most axes sets the numbering.
  const Dims* widest = nullptr;
  bool is_map = false;
  for (const ValueId read : layer.reads) {
    const std::optional<Dims>& dims = scope.layers->analysis().type(read).dims;
    if (!dims) return {Unknown{}};
    if (widest != nullptr && dims->size() <= widest->size()) continue;
    widest = &*dims;
    is_map = scope.layers->is_feature_map(read);
  }
  if (widest == nullptr || widest->empty()) return {};
  return number(is_map ? 1 : widest->size() - 1);
}

Datum spatial_axes_of(const Scope& scope, LayerId id) {
  const Dims* input = input_dims(scope, id);
  return input != nullptr ? numbers(spatial_axes(scope, id, input->size())) : Datum{Unknown{}};
}

Datum perm_of(const Scope& scope, LayerId id) {
  if ((*scope.layers)[id].op != "Transpose") return {};
  if (scope.layers->twin(id).find<StoredTensor>("perm") != nullptr) return {Unknown{}};
  Shape perm = scope.layers->twin(id).integers("perm");
  if (!perm.empty()) return numbers(perm);
  const Dims* input = input_dims(scope, id);
  if (input == nullptr) return {Unknown{}};
  perm = ops::first_integers(input->size());
  std::ranges::reverse(perm);
  return numbers(perm);
}

Datum steps_of(const Scope& scope, LayerId id) {
  if ((*scope.layers)[id].op != "Slice") return {};
  const Dims* input = input_dims(scope, id);
  const std::optional<Shape> steps = integer_list(scope, id, "steps", 4);
  if (input == nullptr || !steps) return {Unknown{}};
  if (steps->empty()) return numbers(Shape(input->size(), 1));
  return for_each_axis(sliced_axes(scope, id, std::ssize(*input)), *steps, input->size(), 1);
}

Datum scales_of(const Scope& scope, LayerId id) {
  const Layer& layer = (*scope.layers)[id];
  if (layer.op != "Resize") return {};
  const Dims* input = input_dims(scope, id);
  const Dims* output = dims_of(scope, layer.outputs, 0);
  if (input == nullptr || output == nullptr || input->size() != output->size()) return {Unknown{}};
  // A stated scale also moves the sampling points, so it counts even where the size rounds down.
  const Node& node = scope.layers->twin(id);
  Datum stated = attribute_of(scope, id, "scales");
  const ValueId scales = node.input(ops::scales_input(node));
  if (scales != kAbsent) stated = constant_of(scope, scales);
  if (stated.is<List>() && stated.as<List>()->size() == input->size()) return stated;
  List ratios;
  for (std::size_t axis = 0; axis < input->size(); ++axis) {
    const auto before = static_cast<double>((*input)[axis].size.value_or(0));
    const std::optional<std::int64_t> after = (*output)[axis].size;
    ratios.push_back(before > 0 && after ? number(*after / before) : Datum{Unknown{}});
  }
  return {std::move(ratios)};
}

}  // namespace opfit::query
