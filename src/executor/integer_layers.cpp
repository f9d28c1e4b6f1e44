#include "executor/integer_layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "ops/call.h"
#include "ops/families/unary.h"
#include "ops/integer_math.h"
#include "ops/quantized_form.h"

namespace opfit::executor {
namespace {

using ops::Format;
using Tensors = std::vector<Tensor>;

// With more terms than this, a sum of 8-bit products could overflow 32 bits.
constexpr std::int64_t kMostTerms = INT32_MAX / (255 * 255);

// Whether a node rounds in a way that the formats of its layer do not show.
bool rounds_otherwise(const Node& node) {
  return ops::conversion_of(node) == ops::Conversion::kRoundTrip ||
         ops::fixed_point_attribute(node, "bit_width").value_or(8) != 8;
}

bool is_same_per_tensor(const Format& a, const Format& b) {
  return a.type == b.type && a.scale.to_doubles() == b.scale.to_doubles() &&
         a.zero_point.to_integers() == b.zero_point.to_integers();
}

// Whether the result is a choice among the elements of the data inputs.
bool only_selects(const Layer& layer, const Node& node) {
  if (layer.op == "Resize") {
    return node.text("mode", "nearest") == "nearest" &&
           node.text("coordinate_transformation_mode", "") != "tf_crop_and_resize";
  }
  if (layer.op == "MaxPool") return layer.outputs.size() == 1;
  return is_one_of(layer.op,
                   {"Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Slice",
                    "Split", "Concat", "Gather", "Tile", "Expand", "DepthToSpace", "SpaceToDepth"});
}

Tensor looked_up(const Tensor& table, const Tensor& x) {
  Tensor y(table.type(), x.shape());
  const std::span<const std::uint8_t> entries = table.values<std::uint8_t>();
  std::ranges::transform(x.values<std::uint8_t>(), y.mutable_values<std::uint8_t>().begin(),
                         [entries](std::uint8_t byte) { return entries[byte]; });
  return y;
}

class Planner {
 public:
  Planner(const Analysis& analysis, const Layer& layer)
      : analysis_(analysis), layer_(layer), node_(analysis.graph().node(layer.node)) {}

  std::optional<IntegerLayer> plan() const {
    if (layer_.inputs.empty() || layer_.outputs.empty() || !layer_.inputs[0].converted) return {};
    if (!node_.domain.empty() && !ops::quantized_form(node_)) return {};
    const auto is_unusual = [&](NodeId id) { return rounds_otherwise(analysis_.graph().node(id)); };
    if (std::ranges::any_of(layer_.nodes, is_unusual)) return {};
    if (node_.is("Conv") || node_.is("Gemm") || node_.is("MatMul")) return product();
    if (node_.is("Add") || node_.is("Mul")) return combination();
    if (only_selects(layer_, node_)) return selection();
    if (ops::is_unary_function(layer_.op) || is_one_of(layer_.op, {"Clip", "QuantizeLinear"})) {
      return table();
    }
    return {};
  }

 private:
  Tensor constant(ValueId value) const { return analysis_.constants().compute(value); }

  // Empty unless the layer converts the operand between 8 bits and float32, with scales that are
  // ordinary positive numbers, for the whole tensor or along an axis of a known shape.
  std::optional<Format> byte_format(const Operand& operand) const {
    if (!operand.converted) return {};
    const Quantization& stated = *operand.quantization;
    if (!is_8_bit_integer(stated.type) || stated.block_size != 0) return {};
    const Tensor scale =
        stated.position ? ops::fixed_point_scale(*stated.position) : constant(stated.scale);
    const auto is_ordinary = [](float value) { return value > 0 && std::isnormal(value); };
    if (scale.type() != DType::kFloat32) return {};
    if (!std::ranges::all_of(scale.values<float>(), is_ordinary)) return {};
    const Tensor zero_point =
        stated.zero_point == kAbsent ? Tensor(stated.type, {}) : constant(stated.zero_point);
    const Shape shape = analysis_.type(operand.value).shape().value_or(Shape{});
    if (shape.empty() && (scale.size() != 1 || zero_point.size() != 1)) return {};
    return ops::make_format(stated.type, scale, &zero_point, {.shape = shape, .axis = stated.axis});
  }

  std::optional<Format> per_tensor_format(const Operand& operand) const {
    std::optional<Format> format = byte_format(operand);
    return format && format->is_per_tensor() ? format : std::nullopt;
  }

  // Whether every sum has one scale, and fits 32 bits.
  bool sums_in_integers(const Format& weights) const {
    const std::optional<Shape> shape = analysis_.type(layer_.inputs[1].value).shape();
    if (!shape || shape->size() < 2) return false;
    const std::int64_t rank = std::ssize(*shape);
    const std::int64_t channels = *ops::output_channel_axis(layer_.op, node_, rank);
    const std::int64_t terms = channels == 0 ? ops::volume(*shape, 1, rank) : (*shape)[rank - 2];
    const Tensor& scale = weights.scale;
    return terms <= kMostTerms && (scale.size() == 1 || scale.shape()[channels] == scale.size());
  }

  std::optional<IntegerLayer> product() const {
    const std::optional<Format> x = per_tensor_format(layer_.inputs[0]);
    const std::optional<Format> weights = byte_format(layer_.inputs.at(1));
    if (!x || !weights || !sums_in_integers(*weights)) return {};
    // The bias is taken as a real number, since AMD's has 8 bits and a scale of its own.
    const ValueId bias = node_.input(2);
    if (bias != kAbsent && !analysis_.constants().contains(bias)) return {};
    if (analysis_.type(node_.output(0)).element != DType::kFloat32) return {};
    const std::optional<Format> result = per_tensor_format(layer_.outputs[0]);
    const auto compute = [&node = node_, x = *x, weights = *weights, result](ops::Inputs in) {
      return Tensors{ops::integer_product(node.op, node, {*in[0], x}, {*in[1], weights}, in[2],
                                          result ? &*result : nullptr)};
    };
    const auto after_node = std::ranges::find(layer_.nodes, layer_.node) + 1;
    return IntegerLayer{
        .step = {.node = &node_,
                 .reads = {layer_.inputs[0].value, layer_.inputs[1].value, bias},
                 .writes = {result ? layer_.outputs[0].value : node_.output(0)},
                 .compute = compute},
        .remaining = {result ? layer_.nodes.end() : after_node, layer_.nodes.end()}};
  }

  std::optional<IntegerLayer> combination() const {
    const std::optional<Format> a = per_tensor_format(layer_.inputs[0]);
    const std::optional<Format> b = per_tensor_format(layer_.inputs.at(1));
    const std::optional<Format> result = per_tensor_format(layer_.outputs[0]);
    if (!a || !b || !result) return {};
    return whole_layer([op = layer_.op, a = *a, b = *b, result = *result](ops::Inputs in) {
      return Tensors{ops::combine_quantized(op, {*in[0], a}, {*in[1], b}, result,
                                            kernels::Rounding::kBeforeZeroPoint)};
    });
  }

  std::optional<IntegerLayer> selection() const {
    const std::optional<Format> format = per_tensor_format(layer_.inputs[0]);
    const auto has_that_format = [&](const Operand& operand) {
      const std::optional<Format> own = per_tensor_format(operand);
      return own && is_same_per_tensor(*own, *format);
    };
    if (!format || !std::ranges::all_of(layer_.outputs, has_that_format)) return {};
    const auto others = std::span(layer_.inputs).subspan(1);
    if (layer_.op == "Concat" ? !std::ranges::all_of(others, has_that_format)
                              : std::ranges::any_of(others, &Operand::converted)) {
      return {};
    }
    const std::string_view op = node_.domain.empty() ? node_.op : layer_.op;
    return whole_layer([plain = ops::plain_node(node_, op)](ops::Inputs inputs) {
      return ops::evaluate(plain, inputs);
    });
  }

  // The layer's own nodes are run once on all 256 inputs, so the table cannot disagree with them.
  std::optional<IntegerLayer> table() const {
    const Operand& x = layer_.inputs[0];
    if (layer_.reads != std::vector{x.value}) return {};
    if (!per_tensor_format(x) || !per_tensor_format(layer_.outputs[0])) return {};
    Tensor bytes(x.quantization->type, {256});
    const std::span<std::uint8_t> patterns = bytes.mutable_values<std::uint8_t>();
    std::iota(patterns.begin(), patterns.end(), 0);
    Values values{{x.value, bytes}};
    for (const NodeId id : layer_.nodes) {
      const Node& node = analysis_.graph().node(id);
      for (const ValueId read : node.reads()) {
        if (!values.contains(read)) values[read] = constant(read);
      }
      run_step(operator_step(node), values);
    }
    IntegerLayer result = whole_layer([table = values.at(layer_.outputs[0].value)](ops::Inputs in) {
      return Tensors{looked_up(table, *in[0])};
    });
    result.step.reads.resize(1);
    return result;
  }

  IntegerLayer whole_layer(decltype(Step::compute) compute) const {
    Step step{.node = &node_, .compute = std::move(compute)};
    for (const Operand& input : layer_.inputs) step.reads.push_back(input.value);
    for (const Operand& output : layer_.outputs) step.writes.push_back(output.value);
    return {.step = std::move(step)};
  }

  const Analysis& analysis_;
  const Layer& layer_;
  const Node& node_;
};

}  // namespace

std::optional<IntegerLayer> in_integers(const Analysis& analysis, const Layer& layer) {
  try {
    return Planner(analysis, layer).plan();
  } catch (const Error& error) {
    throw error.within(describe(analysis.graph().node(layer.node)));
  }
}

}  // namespace opfit::executor
