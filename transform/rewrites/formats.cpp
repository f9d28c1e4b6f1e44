#include "transform/rewrites/formats.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/base/text.h"

namespace opfit::rewrites {
namespace {

// Calls `visit(element, scale, zero_point)` for each element of a tensor of `shape`.
template <class Visit>
void for_each_element(std::vector<double>& elements, const Shape& shape, const Format& format,
                      Visit visit) {
  const std::size_t count = format.scales.size();
  const std::int64_t axis = format.axis < 0 ? format.axis + std::ssize(shape) : format.axis;
  const std::size_t run =
      count > 1 ? *element_count(std::span(shape).subspan(axis + 1)) : elements.size();
  for (std::size_t start = 0; start < elements.size(); start += run) {
    const std::size_t channel = start / run % count;
    for (double& element : std::span(elements).subspan(start, run))
      visit(element, format.scales[channel], format.zero_points[channel]);
  }
}

Shape parameter_shape(const Format& format) {
  return format.scales.size() == 1 ? Shape{} : Shape{std::ssize(format.scales)};
}

}  // namespace

double Format::lowest() const {
  return is_signed_integer(type) ? -std::exp2(bit_width(type) - 1) : 0;
}
double Format::highest() const { return lowest() + std::exp2(bit_width(type)) - 1; }

std::optional<Format> format_of(const Subject& subject, const Operand& operand) {
  const std::optional<Quantization>& given = operand.quantization;
  if (!given || given->scale == kAbsent || given->block_size != 0 || given->position ||
      !is_integer(subject.type(operand.value).element) || bit_width(given->type) < 8)
    return {};
  const auto scales = subject.argument(given->scale).numbers();
  const auto zeros = subject.argument(given->zero_point).numbers_or({0});
  if (!scales || !zeros || scales->empty() || zeros->empty()) return {};
  Format format{given->type, subject.type(given->scale).element, *scales, *zeros, given->axis};
  format.zero_points.resize(format.scales.size(), format.zero_points[0]);
  // A scale for each channel of a bias has no axis of its own.
  if (subject.type(operand.value).dims.value_or(Dims{}).size() == 1) format.axis = 0;
  if (format.scales.size() > 1 &&
      subject.type(operand.value).extent(format.axis) != std::ssize(format.scales))
    return {};
  return format;
}

bool is_same_format(const Subject& subject, const std::optional<Quantization>& one,
                    const std::optional<Quantization>& other) {
  const auto is_one_number = [&](ValueId ours, ValueId theirs) {
    const auto numbers = subject.argument(ours).numbers_or({0});
    return numbers && numbers->size() == 1 && numbers == subject.argument(theirs).numbers_or({0});
  };
  return one && other && one->type == other->type && one->position == other->position &&
         is_one_number(one->scale, other->scale) &&
         is_one_number(one->zero_point, other->zero_point);
}

std::optional<Quantization> format_converted_by(const Subject& subject, const Node* converter) {
  if (converter == nullptr) return std::nullopt;
  return converted_format(subject.analysis(), converter - subject.graph().nodes().data());
}

bool has_one_scale(const Subject& subject, const Node& converter) {
  const auto is_single = [&](ValueId parameter) {
    return parameter == kAbsent || subject.type(parameter).elements() == 1;
  };
  return converter.integer("block_size", 0) == 0 &&
         std::ranges::all_of(converter.inputs | std::views::drop(1), is_single);
}

Format bias_format(const Format& input, const Format& weights) {
  Format format{DType::kInt32, weights.scale_type, weights.scales,
                std::vector<double>(weights.scales.size()), -1};
  for (double& scale : format.scales) scale = static_cast<float>(scale * input.scales[0]);
  return format;
}

std::optional<Format> input_format(const Subject& subject, LayerId id, std::size_t index) {
  const Layer& layer = subject.layers()[id];
  if (layer.inputs[index].value == kAbsent) return {};
  if (index != 2 || !has_weights(layer) || !ops::quantized_form(subject.layers().node(id)))
    return format_of(subject, layer.inputs[index]);
  const std::optional<Format> input = format_of(subject, layer.inputs[0]);
  const std::optional<Format> weights = format_of(subject, layer.inputs[1]);
  return input && weights ? std::optional(bias_format(*input, *weights)) : std::nullopt;
}

bool picks_elements(const Node& node) {
  return only_moves_data(node) ||
         (node.domain.empty() && is_one_of(node.op, {"MaxPool", "GlobalMaxPool", "Pad", "Resize"}));
}

std::vector<LayerId> layers_with_integers(const Subject& subject) {
  const auto is_quantized = [&](const Operand& operand) {
    return operand.quantization && is_integer(subject.type(operand.value).element);
  };
  std::vector<LayerId> ids;
  for (LayerId id = 0; id < subject.layers().size(); ++id) {
    const Layer& layer = subject.layers()[id];
    if (subject.analysis().fault(layer.node) != nullptr ||
        subject.layers().node(id).output(0) == kAbsent)
      continue;
    if (std::ranges::any_of(layer.inputs, is_quantized) ||
        std::ranges::any_of(layer.outputs, is_quantized))
      ids.push_back(id);
  }
  return ids;
}

std::vector<double> real_values(const Subject& subject, ValueId constant, const Format& format) {
  const Tensor tensor = subject.analysis().constants().compute(constant);
  std::vector<double> values = tensor.to_doubles();
  for_each_element(values, tensor.shape(), format, [](double& value, double scale, double zero) {
    value = (value - zero) * scale;
  });
  return values;
}

Name quantized_constant(Draft& draft, const Shape& shape, std::vector<double> reals,
                        const Format& format) {
  const double lowest = format.lowest();
  const double highest = format.highest();
  for_each_element(reals, shape, format, [&](double& value, double scale, double zero) {
    value = std::clamp((scale > 0 ? std::nearbyint(value / scale) : 0) + zero, lowest, highest);
  });
  return draft.constant(format.type, shape, reals);
}

Name scale_constant(Draft& draft, const Format& format) {
  return draft.factors(format.scale_type, parameter_shape(format), format.scales);
}

Name zero_point_constant(Draft& draft, const Format& format) {
  return draft.constant(format.type, parameter_shape(format), format.zero_points);
}

Name converted(Draft& draft, std::string_view op, const Name& x, const Format& format) {
  Attributes attributes;
  if (format.scales.size() > 1) attributes.emplace_back("axis", format.axis);
  return draft.node(op, {x, scale_constant(draft, format), zero_point_constant(draft, format)},
                    std::move(attributes));
}

}  // namespace opfit::rewrites
