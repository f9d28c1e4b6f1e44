#include "core/ops/window.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/ops/call.h"

namespace opfit::ops {
namespace {

// Keeps every product and sum below clear of overflow.
constexpr std::int64_t kLargest = std::int64_t{1} << 30;

void require_range(std::string_view name, std::span<const std::int64_t> values, std::size_t count,
                   std::int64_t least) {
  const auto in_range = [least](std::int64_t value) { return value >= least && value <= kLargest; };
  if (values.size() != count || !std::ranges::all_of(values, in_range)) {
    fail("{} is {}, but must be {} from {} to {}", name, listed(values), counted(count, "number"),
         least, kLargest);
  }
}

Shape per_axis(const Node& node, std::string_view name, std::size_t count, std::int64_t least) {
  Shape values = node.integers(name);
  if (values.empty()) values.assign(count, least);
  require_range(name, values, count, least);
  return values;
}

std::string_view auto_pad(const Node& node) {
  return choice(node, "auto_pad", {"", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
}

Window declared_window(const Node& node, const Shape& kernel, std::span<const std::int64_t> input) {
  const std::size_t axes = input.size();
  require_range("the kernel", kernel, axes, 1);
  require_range("the input's size", input, axes, 0);
  Shape pads = per_axis(node, "pads", 2 * axes, 0);
  if (auto_pad(node) == "VALID") pads.assign(2 * axes, 0);
  return {.kernel = kernel,
          .strides = per_axis(node, "strides", axes, 1),
          .dilations = per_axis(node, "dilations", axes, 1),
          .pads_begin = Shape(pads.begin(), pads.begin() + std::ssize(input)),
          .pads_end = Shape(pads.begin() + std::ssize(input), pads.end()),
          .output = Shape(axes)};
}

std::int64_t reach(const Window& window, std::size_t axis) {
  return ((window.kernel[axis] - 1) * window.dilations[axis]) + 1;
}

void share_padding(Window& window, std::size_t axis, std::int64_t total, bool more_at_end) {
  const std::int64_t half = total / 2;
  window.pads_begin[axis] = more_at_end ? half : total - half;
  window.pads_end[axis] = total - window.pads_begin[axis];
}

// Large enough for any window to fit.
constexpr std::int64_t kStandInExtent = 1 << 24;

std::optional<Shape> stated_kernel(const Node& node, const Dims* weights) {
  Shape declared = node.integers("kernel_shape");
  std::optional<Shape> stored =
      weights != nullptr && weights->size() > 2
          ? Type{DType::kUnknown, Dims(weights->begin() + 2, weights->end())}.shape()
          : std::nullopt;
  if (declared.empty()) return stored;
  if (stored && *stored != declared) {
    fail("kernel_shape is {}, but its weights are {}", to_string(declared), to_string(*weights));
  }
  return declared;
}

}  // namespace

Window sliding_window(const Node& node, const Shape& kernel, std::span<const std::int64_t> input) {
  Window window = declared_window(node, kernel, input);
  const std::string_view mode = auto_pad(node);
  const bool ceil_mode = node.integer("ceil_mode", 0) != 0;
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    const std::int64_t stride = window.strides[axis];
    if (mode.starts_with("SAME")) {
      const std::int64_t steps = ((input[axis] + stride - 1) / stride) - 1;
      const std::int64_t total = (steps * stride) + reach(window, axis) - input[axis];
      share_padding(window, axis, std::max<std::int64_t>(total, 0), mode == "SAME_UPPER");
    }
    const std::int64_t before_end = input[axis] + window.pads_begin[axis];
    const std::int64_t room = before_end + window.pads_end[axis] - reach(window, axis);
    // Runtimes let a pool overhang an input that is smaller than it by less than one stride.
    if (room < 0 && (!traits_of(node).plain().is(kPool) || room <= -stride)) {
      fail("a window of {} does not fit an input of {}", to_string(kernel),
           to_string(Shape(input.begin(), input.end())));
    }
    std::int64_t count = ((room + (ceil_mode ? stride - 1 : 0)) / stride) + 1;
    const bool last_starts_in_padding = (count - 1) * stride >= before_end;
    if (ceil_mode && last_starts_in_padding) --count;
    window.output[axis] = count;
  }
  return window;
}

Window transposed_window(const Node& node, const Shape& kernel,
                         std::span<const std::int64_t> input) {
  Window window = declared_window(node, kernel, input);
  const std::string_view mode = auto_pad(node);
  const Shape extra = per_axis(node, "output_padding", input.size(), 0);
  Shape wanted = node.integers("output_shape");
  if (wanted.size() == input.size() + 2) wanted.erase(wanted.begin(), wanted.begin() + 2);
  if (!wanted.empty()) require_range("output_shape", wanted, input.size(), 0);
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    const std::int64_t stride = window.strides[axis];
    const std::int64_t full = ((input[axis] - 1) * stride) + extra[axis] + reach(window, axis);
    if (!wanted.empty() || mode.starts_with("SAME")) {
      const std::int64_t size = wanted.empty() ? input[axis] * stride : wanted[axis];
      share_padding(window, axis, std::max<std::int64_t>(full - size, 0), mode == "SAME_UPPER");
    }
    const std::int64_t cropped = full - window.pads_begin[axis] - window.pads_end[axis];
    window.output[axis] = wanted.empty() ? cropped : wanted[axis];
    if (window.output[axis] < 0) fail("the padding is larger than the output");
  }
  return window;
}

std::optional<Window> window_of(const Traits& traits, const Node& node, const Dims& input,
                                const Dims* weights) {
  const std::optional<Shape> kernel = stated_kernel(node, weights);
  if (!kernel) return std::nullopt;
  Shape extents;
  for (std::size_t axis = 2; axis < input.size(); ++axis) {
    extents.push_back(input[axis].size.value_or(kStandInExtent));
  }
  return traits.has(kTransposed) ? transposed_window(node, *kernel, extents)
                                 : sliding_window(node, *kernel, extents);
}

bool is_channels_last(const Node& node) {
  return !node.domain.empty() &&
         (traits_of(node).has(kChannelsLast) || node.integer("channels_last", 0) != 0);
}

Dims to_channels_first(Dims dims) {
  if (dims.size() > 2) std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
  return dims;
}

Dims to_channels_last(Dims dims) {
  if (dims.size() > 2) std::rotate(dims.begin() + 1, dims.begin() + 2, dims.end());
  return dims;
}

Shape spatial_extents(const Tensor& x) {
  if (x.rank() < 3 || x.rank() > 5) {
    fail("an operand has rank {}, but opfit slides windows over ranks 3 to 5", x.rank());
  }
  return extents(x.shape(), 2, x.rank());
}

kernels::Geometry geometry_of(const Window& window, const Shape& input) {
  kernels::Geometry geometry;
  const std::size_t unused = geometry.size() - input.size();
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    geometry[unused + axis] = {.input = input[axis],
                               .output = window.output[axis],
                               .kernel = window.kernel[axis],
                               .stride = window.strides[axis],
                               .dilation = window.dilations[axis],
                               .pad_begin = window.pads_begin[axis],
                               .pad_end = window.pads_end[axis]};
  }
  return geometry;
}

Tensor along_channels(const Tensor& values, const Tensor& x) {
  require_rank_from(x, 2, "the input");
  require_shape(values, {x.shape()[1]}, "a value for each channel");
  return values.reshaped(joined(values.shape(), Shape(x.rank() - 2, 1)));
}

}  // namespace opfit::ops
