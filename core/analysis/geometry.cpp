#include "core/analysis/geometry.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

// Large enough for any window to fit.
constexpr std::int64_t kStandInExtent = 1 << 24;

std::optional<Shape> kernel_of(const Node& node, const Dims* weights) {
  Shape declared = node.integers("kernel_shape");
  std::optional<Shape> stored =
      weights != nullptr && weights->size() > 2
          ? Type{DType::kUnknown, Dims(weights->begin() + 2, weights->end())}.shape()
          : std::nullopt;
  if (declared.empty()) return stored;
  if (stored && *stored != declared) {
    throw Error::refusal(fmt::format("kernel_shape is {}, but its weights are {}",
                                     to_string(declared), to_string(*weights)));
  }
  return declared;
}

}  // namespace

bool is_convolution(std::string_view op) {
  return is_one_of(op, {"Conv", "ConvTranspose", "ConvInteger", "com.microsoft.FusedConv"});
}

bool has_window(std::string_view op) {
  return is_convolution(op) || is_one_of(op, {"MaxPool", "AveragePool", "LpPool"});
}

std::optional<ops::Window> window_of(std::string_view op, const Node& node, const Dims& input,
                                     const Dims* weights) {
  const std::optional<Shape> kernel = kernel_of(node, weights);
  if (!kernel) return std::nullopt;
  Shape extents;
  for (std::size_t axis = 2; axis < input.size(); ++axis) {
    extents.push_back(input[axis].size.value_or(kStandInExtent));
  }
  return op == "ConvTranspose" ? ops::transposed_window(node, *kernel, extents)
                               : ops::sliding_window(node, *kernel, extents);
}

bool is_channels_last(const Node& node) {
  return !node.domain.empty() &&
         (node.op == "NhwcMaxPool" || node.integer("channels_last", 0) != 0);
}

Dims to_channels_first(Dims dims) {
  if (dims.size() > 2) std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
  return dims;
}

Dims to_channels_last(Dims dims) {
  if (dims.size() > 2) std::rotate(dims.begin() + 1, dims.begin() + 2, dims.end());
  return dims;
}

}  // namespace opfit
