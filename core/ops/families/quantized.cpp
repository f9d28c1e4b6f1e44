// Operators that take 8-bit tensors with their scales and zero points.
#include <algorithm>
#include <cmath>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/families/pooling.h"
#include "core/ops/integer_math.h"
#include "core/ops/quantized_form.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// A tensor of fewer than two axes has no channels.
Quantized along(const Call& call, const OperandSlots& slots, const Encoding& encoding) {
  const Tensor& stored = call.input(slots.data);
  return {stored,
          given_format(call, encoding, slots, stored.rank() < 2 ? Shape{} : stored.shape())};
}

// Per tensor.
NumberFormat format_at(const Call& call, const QuantizedForm& form, const OperandSlots& slots) {
  return given_format(call, decode(call.node, form, slots, format_inputs(call)), slots);
}

Quantized operand(const Call& call, const QuantizedForm& form, const OperandSlots& slots) {
  return {call.input(slots.data), format_at(call, form, slots)};
}

Quantized weights_of(const Call& call, const QuantizedForm& form) {
  return along(call, form.inputs[1], decode(call.node, form, form.inputs[1], format_inputs(call)));
}

bool is_channels_last(const Call& call) { return call.node.integer("channels_last", 0) != 0; }

// The first operand, channels first.
Quantized first_operand(const Call& call, const QuantizedForm& form) {
  Quantized x = operand(call, form, form.inputs.front());
  if (is_channels_last(call)) {
    require_rank_from(x.stored, 3, "the input");
    x.stored = with_axis_moved(x.stored, x.stored.rank() - 1, 1);
  }
  return x;
}

Tensor in_node_layout(const Call& call, const Tensor& y) {
  if (!is_channels_last(call)) return y;
  require_rank_from(y, 3, "the result");
  return with_axis_moved(y, 1, y.rank() - 1);
}

// ConvInteger and MatMulInteger have no scales, and give the sums themselves.
QuantizedForm form_of_sums(std::string_view op) {
  return {.inputs = {{.data = 0, .zero_point = 2}, {.data = 1, .zero_point = 3}}, .op = op};
}

Tensor conv_integer(const Call& call) {
  const QuantizedForm form = form_of_sums("Conv");
  return integer_sums(form.op, call.node, operand(call, form, form.inputs[0]),
                      weights_of(call, form));
}

Tensor mat_mul_integer(const Call& call) {
  const QuantizedForm form = form_of_sums("MatMul");
  const Encoding by_row{.type = call.input(0).type(), .axis = -2};
  return integer_sums(form.op, call.node, along(call, form.inputs[0], by_row),
                      weights_of(call, form));
}

Tensor product(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  const Tensor* bias = form.inputs.size() > 2 ? call.optional(form.inputs[2].data) : nullptr;
  if (bias != nullptr) require_type(*bias, DType::kInt32, "the bias");
  std::optional<NumberFormat> result;
  if (form.op != "Gemm" || call.optional(form.output.scale) != nullptr) {
    result = format_at(call, form, form.output);
  }
  return in_node_layout(
      call, integer_product(form.op, call.node, first_operand(call, form), weights_of(call, form),
                            bias, result ? &*result : nullptr));
}

Tensor add_or_multiply(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  return combine_quantized(form.op, operand(call, form, form.inputs[0]),
                           operand(call, form, form.inputs[1]), format_at(call, form, form.output));
}

Tensor global_average(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  return in_node_layout(
      call, integer_global_average(first_operand(call, form), format_at(call, form, form.output)));
}

// The float operator's result for the real `operands`.
Tensor plain_result(const Call& call, const QuantizedForm& form, const Outputs& operands) {
  Node plain = plain_node(call.node, form.op);
  plain.outputs = {0};
  if (form.op == "Softmax") {
    plain.opset = static_cast<int>(std::clamp<std::int64_t>(call.required_integer("opset"), 1, 13));
    if (plain.attribute("axis") == nullptr) plain.attributes.emplace_back("axis", std::int64_t{-1});
  }
  std::vector<const Tensor*> inputs;
  for (const Tensor& tensor : operands) inputs.push_back(&tensor);
  return evaluate(plain, inputs).front();
}

Tensor through_floats(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  Outputs operands;
  for (const OperandSlots& slots : form.inputs) {
    const bool is_plain = slots.scale == kAbsent;
    operands.push_back(is_plain ? call.input(slots.data) : dequantize(operand(call, form, slots)));
  }
  return quantize(plain_result(call, form, operands), format_at(call, form, form.output));
}

Tensor quantized_average_pool(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  // At any opset, it counts the part of a window that overhangs the padding.
  const Tensor real = window_means(call.node, dequantize(first_operand(call, form)),
                                   kernels::Divisor::kWholeWindow);
  return in_node_layout(call, quantize(real, format_at(call, form, form.output)));
}

Tensor softmax(const Call& call) {
  const QuantizedForm form = *quantized_form(call.node);
  const Tensor real = plain_result(call, form, {dequantize(operand(call, form, form.inputs[0]))});
  // Certainty is a whole number of steps: 254 for a scale of 1/255 in float32.
  NumberFormat format = format_at(call, form, form.output);
  const Tensor steps = scalar(std::floor(1 / static_cast<float>(format.scale())));
  format.scales = {1};
  return quantize(multiply(real, steps), format);
}

constexpr OperandSlots triple(std::size_t first) { return {first, first + 1, first + 2}; }
constexpr OperandSlots result(std::size_t scale) { return {kAbsent, scale, scale + 1}; }

QuantizedForm single_form(const Node& /*node*/) { return {{triple(0)}, result(3)}; }
QuantizedForm pair_form(const Node& /*node*/) { return {{triple(0), triple(3)}, result(6)}; }
QuantizedForm conv_form(const Node& /*node*/) { return {{triple(0), triple(3), {8}}, result(6)}; }
QuantizedForm gemm_form(const Node& /*node*/) { return {{triple(0), triple(3), {6}}, result(7)}; }
QuantizedForm where_form(const Node& /*node*/) { return {{{0}, triple(1), triple(4)}, result(7)}; }

template <QuantizedForm (*kForm)(const Node&)>
QuantizedForm rounding_last(const Node& node) {
  QuantizedForm form = kForm(node);
  form.rounding = kernels::Rounding::kAfterZeroPoint;
  return form;
}

QuantizedForm concat_form(const Node& node) {
  QuantizedForm form{{}, result(0)};
  for (std::size_t first = 2; first < node.inputs.size(); first += 3)
    form.inputs.push_back(triple(first));
  return form;
}

}  // namespace

void add_quantized_operators(Table& table) {
  const auto like = [](std::string_view op, decltype(Traits::form) form) {
    return Traits{.properties = kStandsIn, .like = op, .form = form};
  };
  constexpr OperandRoles kWithZeroPoints{kData, kWeights, kSetting};
  table.add("ConvInteger", conv_integer, {kConvolution, {}, kWithZeroPoints, "Conv"});
  table.add("MatMulInteger", mat_mul_integer, {kMatrixProduct, {}, kWithZeroPoints, "MatMul"});
  table.add("QLinearConv", product, like("Conv", conv_form));
  table.add("QLinearMatMul", product, like("MatMul", pair_form));
  table.add(kMicrosoft, "QLinearConv", product, like("Conv", conv_form));
  table.add(kMicrosoft, "QGemm", product, like("Gemm", gemm_form));
  table.add(kMicrosoft, "QLinearAdd", add_or_multiply, like("Add", rounding_last<pair_form>));
  table.add(kMicrosoft, "QLinearMul", add_or_multiply, like("Mul", rounding_last<pair_form>));
  table.add(kMicrosoft, "QLinearGlobalAveragePool", global_average,
            like("GlobalAveragePool", single_form));
  table.add(kMicrosoft, "QLinearAveragePool", quantized_average_pool,
            like("AveragePool", rounding_last<single_form>));
  table.add(kMicrosoft, "QLinearSoftmax", softmax, like("Softmax", single_form));
  table.add(kMicrosoft, "QLinearSigmoid", through_floats, like("Sigmoid", single_form));
  table.add(kMicrosoft, "QLinearLeakyRelu", through_floats, like("LeakyRelu", single_form));
  table.add(kMicrosoft, "QLinearReduceMean", through_floats, like("ReduceMean", single_form));
  table.add(kMicrosoft, "QLinearConcat", through_floats, like("Concat", concat_form));
  table.add(kMicrosoft, "QLinearWhere", through_floats, like("Where", where_form));
}

}  // namespace opfit::ops
