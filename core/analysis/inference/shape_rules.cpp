#include "core/analysis/inference/shape_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/geometry.h"
#include "core/analysis/inference/input_facts.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ops/call.h"

namespace opfit {
namespace {

Dim output_channels(std::string_view op, const Node& node, const Dims& input, const Dims& weights) {
  const std::int64_t group = node.integer("group", 1);
  if (group < 1 || group > (1 << 30)) throw Error::refusal(fmt::format("group is {}", group));
  const bool transposed = op == "ConvTranspose";
  const auto times_group = [group](const Dim& dim) {
    const auto product = dim.size ? element_count(Shape{*dim.size, group}) : std::nullopt;
    return Dim{product};
  };
  const Dim expected = transposed ? weights[0] : times_group(weights[1]);
  if (input[1].size && expected.size && input[1].size != expected.size) {
    throw Error::refusal(fmt::format("its input has {} channels, but its weights {} expect {}",
                                     *input[1].size, to_string(weights), *expected.size));
  }
  return transposed ? times_group(weights[1]) : weights[0];
}

std::optional<Dims> window_shape(std::string_view op, const Node& node, const InputFacts& inputs) {
  const Dims* weights = is_convolution(op) ? dims_of(inputs, 1) : nullptr;
  const Dims* known = dims_of(inputs, 0);
  const std::size_t kernel_rank = node.integers("kernel_shape").size();
  if (known == nullptr && weights == nullptr && kernel_rank == 0) return std::nullopt;
  Dims dims =
      known != nullptr ? *known : Dims(weights != nullptr ? weights->size() : kernel_rank + 2);
  if (dims.size() < 3) {
    throw Error::refusal(
        fmt::format("its input is {}, but needs a batch, channels and a size", to_string(dims)));
  }
  if (weights != nullptr && weights->size() != dims.size()) {
    throw Error::refusal(fmt::format("its input {} and its weights {} differ in rank",
                                     to_string(dims), to_string(*weights)));
  }
  const std::optional<ops::Window> window = window_of(op, node, dims, weights);
  if (is_convolution(op)) {
    dims[1] = weights != nullptr ? output_channels(op, node, dims, *weights) : Dim{};
  }
  for (std::size_t axis = 2; axis < dims.size(); ++axis) {
    dims[axis] = window && dims[axis].size ? Dim{window->output[axis - 2]} : Dim{};
  }
  return dims;
}

// A product of extents, in which equal symbols can cancel.
struct Product {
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
Dim remaining_extent(Product held, const Product& wanted) {
  for (const Dim& dim : wanted.open) {
    if (!held.cancel(dim)) return {};
  }
  const std::optional<std::int64_t> total = element_count(held.numbers);
  const std::optional<std::int64_t> part = element_count(wanted.numbers);
  if (!total || part.value_or(0) == 0 || *total % *part != 0) return {};
  if (held.open.empty()) return {*total / *part};
  return held.open.size() == 1 && total == part ? held.open[0] : Dim{};
}

std::optional<Dims> requested_shape(const InputFacts& inputs) {
  if (inputs.size() < 2) return std::nullopt;
  if (const std::optional<Tensor> shape = inputs.constant(1)) {
    return Type::of(DType::kUnknown, shape->to_integers()).dims;
  }
  const Dims* partial = inputs.partial_value(1);
  return partial != nullptr ? std::optional(*partial) : std::nullopt;
}

std::optional<Dims> reshape_shape(const Node& node, const InputFacts& inputs) {
  const Dims* input = dims_of(inputs, 0);
  const std::optional<Dims> requested = requested_shape(inputs);
  if (input == nullptr || !requested) return std::nullopt;
  Dims dims = *requested;
  Product held;
  Product wanted;
  std::vector<bool> copied(input->size());
  Dim* inferred = nullptr;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis].size == 0 && node.integer("allowzero", 0) == 0 && axis < input->size()) {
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
    throw Error::refusal(
        fmt::format("it cannot reshape {} to {}", to_string(*input), to_string(*requested)));
  }
  return dims;
}

std::vector<double> stated_scales(const Node& node, const InputFacts& inputs) {
  if (const auto* scales = node.find<std::vector<float>>("scales"))
    return {scales->begin(), scales->end()};
  const std::size_t index = node.op == "Resize" && node.opset >= 11 ? 2 : 1;
  const std::optional<Tensor> scales =
      index < inputs.size() ? inputs.constant(index) : std::nullopt;
  return scales ? scales->to_doubles() : std::vector<double>{};
}

// Runtimes multiply in float32, where 10 x 0.7 is 7; onnx's inference does so in double, and
// gets 6.
std::optional<Dims> scaled_shape(const Node& node, const InputFacts& inputs) {
  const Dims* input = dims_of(inputs, 0);
  const std::vector<double> scales = stated_scales(node, inputs);
  const Shape axes = node.integers("axes");
  if (input == nullptr || scales.empty() ||
      scales.size() != (axes.empty() ? input->size() : axes.size()))
    return std::nullopt;
  Dims dims = *input;
  for (std::int64_t index = 0; index < std::ssize(scales); ++index) {
    const std::int64_t axis = axes.empty() ? index : axes[index];
    if (axis < -std::ssize(dims) || axis >= std::ssize(dims)) return std::nullopt;
    Dim& dim = dims[axis < 0 ? axis + std::ssize(dims) : axis];
    const float extent =
        static_cast<float>(scales[index]) * static_cast<float>(dim.size.value_or(1));
    if (std::isnan(extent) || scales[index] <= 0 || extent > 0x1p40F)
      throw Error::refusal(fmt::format("it cannot scale by {}", scales[index]));
    if (scales[index] != 1) dim = dim.size ? Dim{static_cast<std::int64_t>(extent)} : Dim{};
  }
  return dims;
}

// Bounds that are only known at run time still leave the other axes as they are.
std::optional<Dims> open_slice_shape(const InputFacts& inputs) {
  const Dims* input = dims_of(inputs, 0);
  if (input == nullptr || inputs.size() < 4 || inputs.type(3) == nullptr) return std::nullopt;
  const std::optional<Tensor> axes = inputs.constant(3);
  if (!axes || (inputs.constant(1) && inputs.constant(2))) return std::nullopt;
  Dims dims = *input;
  for (const std::int64_t axis : axes->to_integers()) {
    if (axis < -std::ssize(dims) || axis >= std::ssize(dims)) return std::nullopt;
    dims[axis < 0 ? axis + std::ssize(dims) : axis] = {};
  }
  return dims;
}

// onnx's inference leaves every extent open if one of these attributes is negative.
std::optional<Dims> old_slice_shape(const Node& node, const InputFacts& inputs) {
  const Dims* input = dims_of(inputs, 0);
  if (input == nullptr) return std::nullopt;
  const Shape starts = node.integers("starts");
  const auto* axes = node.find<Shape>("axes");
  return sliced_dims(*input, axes != nullptr ? *axes : ops::first_integers(std::ssize(starts)),
                     starts, node.integers("ends"));
}

// onnx's inference adds the extents in 32 bits, which is right for all but these.
std::optional<Dims> long_concat_shape(const Node& node, const InputFacts& inputs) {
  const std::int64_t axis = node.integer("axis", 0);
  std::int64_t total = 0;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const auto extent =
        dims_of(inputs, index) != nullptr ? inputs.type(index)->extent(axis) : std::nullopt;
    if (!extent) return std::nullopt;
    if (__builtin_add_overflow(total, *extent, &total)) throw Error::refusal("its size overflows");
  }
  if (total <= INT32_MAX) return std::nullopt;
  Dims dims = *dims_of(inputs, 0);
  dims[axis < 0 ? axis + std::ssize(dims) : axis] = {total};
  return dims;
}

}  // namespace

Dims sliced_dims(Dims dims, const Shape& axes, const Shape& starts, const Shape& ends) {
  const bool has_bounds = starts.size() == axes.size() && ends.size() == axes.size();
  for (std::size_t index = 0; index < axes.size(); ++index) {
    Dim& dim = dims[ops::checked_axis(axes[index], std::ssize(dims))];
    const auto clamped = [&](std::int64_t at) {
      return std::clamp<std::int64_t>(at < 0 ? at + *dim.size : at, 0, *dim.size);
    };
    dim = has_bounds && dim.size
              ? Dim{std::max<std::int64_t>(clamped(ends[index]) - clamped(starts[index]), 0)}
              : Dim{};
  }
  return dims;
}

std::optional<Dims> own_shape(std::string_view op, const Node& node, const InputFacts& inputs) {
  if (has_window(op)) return window_shape(op, node, inputs);
  if (op == "Reshape") return reshape_shape(node, inputs);
  if (op == "Concat") return long_concat_shape(node, inputs);
  if (op == "Slice")
    return node.opset < 10 ? old_slice_shape(node, inputs) : open_slice_shape(inputs);
  if (op == "Resize" || op == "Upsample") return scaled_shape(node, inputs);
  if (is_one_of(op, {"Dropout", "GroupNormalization", "MeanVarianceNormalization"})) {
    if (const Dims* input = dims_of(inputs, 0)) return *input;
  }
  return std::nullopt;
}

}  // namespace opfit
