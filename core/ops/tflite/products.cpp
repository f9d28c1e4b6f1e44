#include "core/ops/tflite/products.h"

#include <cmath>
#include <utility>

#include "core/base/transformed.h"
#include "core/kernels/fixed_point.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/hybrid.h"
#include "core/ops/tflite/windows.h"

namespace opfit::ops::lite {
namespace {

Shape in_order(const Shape& shape, const Integers& order) {
  return transformed(order, [&](std::int64_t axis) { return shape[axis]; });
}

[[noreturn]] void fail_to_fit(const Tensor& weights, const Tensor& x) {
  fail("weights of {} do not fit an input of {}", listed(weights.shape()), listed(x.shape()));
}

Product convolution_of(const Call& call, const Integers& order) {
  const Tensor& x = call.input(0);
  const Tensor& weights = call.input(1);
  require_rank(x, std::ssize(order), "the input");
  require_rank(weights, x.rank(), "the weights");
  const Shape filters = in_order(weights.shape(), order);
  const std::int64_t channels = x.shape().back();
  const std::int64_t groups = filters[1] > 0 ? channels / filters[1] : 0;
  const bool is_depthwise = call.node.op == "DEPTHWISE_CONV_2D";
  if (groups < 1 || groups * filters[1] != channels || filters[0] % groups != 0 ||
      (is_depthwise && filters[1] != 1))
    fail_to_fit(weights, x);
  Node twin = sliding_twin(call.node, order.size() - 2);
  twin.attributes.emplace_back("group", groups);
  const Window window =
      sliding_window(twin, extents(filters, 2, x.rank()), image_extents(x.shape()));
  return {std::move(twin), order, order[0], images_shape(x.shape()[0], window.output, filters[0])};
}

// Its padding is that of the convolution from its result to its input.
Product transposed_convolution_of(const Call& call, const Integers& order) {
  const Tensor& x = call.input(2);
  const Tensor& weights = call.input(1);
  require_rank(x, std::ssize(order), "the input");
  require_rank(weights, x.rank(), "the weights");
  require_shape(call.input(0), {x.rank()}, "the output's shape");
  const Shape filters = in_order(weights.shape(), order);
  if (filters[0] != x.shape().back()) fail_to_fit(weights, x);
  const Node reverse = sliding_twin(call.node, order.size() - 2);
  const Shape image = image_extents(integers_of(setting(call, 0), "the output's shape"));
  const Window window = sliding_window(reverse, extents(filters, 2, x.rank()), image);
  Integers cropped;
  Integers added;
  for (std::size_t axis = 0; axis < image.size(); ++axis) {
    const std::int64_t reach = ((window.kernel[axis] - 1) * window.dilations[axis]) + 1;
    const std::int64_t excess = checked_product(x.shape()[axis + 1] - 1, window.strides[axis]) +
                                reach - window.pads_begin[axis] - image[axis];
    cropped.push_back(std::max<std::int64_t>(excess, 0));
    added.push_back(cropped.back() - excess);
  }
  return {.twin = {.op = "ConvTranspose",
                   .attributes = {{"strides", window.strides},
                                  {"dilations", window.dilations},
                                  {"pads", joined(window.pads_begin, cropped)},
                                  {"output_padding", added}}},
          .order = order,
          .output_axis = order[1],
          .shape = images_shape(x.shape()[0], image, filters[1]),
          .x = 2,
          .bias = 3};
}

Product fully_connected_of(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& weights = call.input(1);
  require_rank(weights, 2, "the weights");
  const std::int64_t depth = weights.shape()[1];
  const bool keeps_axes = call.node.integer("keep_num_dims", 0) != 0;
  if (depth == 0 || x.size() % depth != 0 ||
      (keeps_axes && (x.rank() == 0 || x.shape().back() != depth)))
    fail_to_fit(weights, x);
  const Shape rows = keeps_axes ? extents(x.shape(), 0, x.rank() - 1) : Shape{x.size() / depth};
  return {{.op = "MatMul"}, {1, 0}, 0, joined(rows, {weights.shape()[0]})};
}

// The order of a factor's axes, if `option` says whether it is transposed.
Integers matrix_order(const Node& node, std::string_view option, std::int64_t rank) {
  Integers order = first_integers(rank);
  if (node.integer(option, 0) != 0) std::swap(order[rank - 2], order[rank - 1]);
  return order;
}

Product matrix_product_of(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& weights = call.input(1);
  require_rank_from(x, 2, "the first factor");
  require_rank_from(weights, 2, "the second factor");
  const Integers order = matrix_order(call.node, "adj_y", weights.rank());
  const Shape a = in_order(x.shape(), matrix_order(call.node, "adj_x", x.rank()));
  const Shape b = in_order(weights.shape(), order);
  if (a.back() != b.end()[-2]) fail("cannot multiply {} by {}", listed(a), listed(b));
  const Shape batch =
      broadcast_shape(extents(a, 0, x.rank() - 2), extents(b, 0, weights.rank() - 2));
  return {{.op = "MatMul"}, order, order.back(), joined(batch, {a.end()[-2], b.back()})};
}

Product unbiased_product_of(const Call& call) {
  const std::string_view op = call.node.op;
  if (op == "CONV_2D") return convolution_of(call, {0, 3, 1, 2});
  if (op == "DEPTHWISE_CONV_2D") return convolution_of(call, {3, 0, 1, 2});
  if (op == "CONV_3D") return convolution_of(call, {4, 3, 0, 1, 2});
  if (op == "TRANSPOSE_CONV") return transposed_convolution_of(call, {3, 0, 1, 2});
  if (op == "CONV_3D_TRANSPOSE") return transposed_convolution_of(call, {4, 3, 0, 1, 2});
  return op == "FULLY_CONNECTED" ? fully_connected_of(call) : matrix_product_of(call);
}

// Whether a dynamic-range product gives its input a zero point.
bool rounds_asymmetrically(const Node& node, const Product& product, const Quantization& weights) {
  if (product.twin.op == "MatMul")
    return node.integer("asymmetric_quantize_inputs", 0) != 0 || weights.block_size > 0;
  return node.op != "CONV_2D" || product.twin.integer("group", 1) != 1 ||
         std::ranges::adjacent_find(weights.scales, std::not_equal_to{}) != weights.scales.end();
}

// Both factors are float32, float64 or int16.
Tensor sums_of(const Product& product, const Tensor& x, const Tensor& weights) {
  const Tensor filters = transposed(weights, product.order);
  if (product.twin.op == "MatMul") return matrix_product(x, filters).reshaped(product.shape);
  const Tensor y = (product.twin.op == "Conv" ? convolution : transposed_convolution)(
      product.twin, with_axis_moved(x, x.rank() - 1, 1), filters);
  return with_axis_moved(y, 1, y.rank() - 1);
}

Tensor float_result(const Call& call, const Product& product) {
  const Node& node = call.node;
  Tensor y = sums_of(product, first_factor(node, product, reals(call, product.x)),
                     real_weights(call.input(1), stated_input(node, 1)));
  if (call.optional(product.bias) != nullptr)
    y = add(y, reals(call, product.bias).reshaped({product.outputs()}));
  return activated(node, y);
}

std::int32_t scaled_sum(std::int64_t sum, Scaling::Method method, double factor,
                        const kernels::Multiplier& by) {
  if (method == Scaling::Method::kFixed) return by.times(static_cast<std::int32_t>(sum));
  if (method == Scaling::Method::kWide) return saturated(static_cast<double>(by.times_wide(sum)));
  return saturated(std::round(static_cast<double>(sum) * factor));
}

// Sums of bytes wrap in 32 bits. Wider ones are exact in float64.
Tensor integer_result(const Call& call, const Product& product) {
  const Scaling scaling = scaling_of(call.node, product, call.input(1).shape());
  const Tensor x = first_factor(call.node, product, call.input(product.x));
  const bool is_wide = x.element_bytes() > 1 || call.input(1).element_bytes() > 1;
  const DType factor = is_wide ? DType::kFloat64 : DType::kInt16;
  Tensor sums = sums_of(product, cast(steps_of(x, scaling.x_zero_point), factor),
                        cast(steps_of(call.input(1), scaling.weights_zero_point), factor));
  if (is_wide) sums = cast(sums, DType::kInt64);
  if (const Tensor* bias = call.optional(product.bias))
    sums = add(sums, cast(vector_of(integers_of(*bias, "the bias")), sums.type()));
  const std::vector multipliers = transformed(scaling.factors, kernels::Multiplier::of);
  std::size_t output = 0;
  const auto scaled = [&](std::int64_t sum) {
    const std::size_t own = std::exchange(output, output + 1 < multipliers.size() ? output + 1 : 0);
    return scaled_sum(sum, scaling.method, scaling.factors[own], multipliers[own]);
  };
  return stored(each_of<std::int64_t>(cast(sums, DType::kInt64), scaled), scaling.result);
}

Tensor product_result(const Call& call, const Product& product) {
  return is_float(call.input(product.x).type()) ? float_result(call, product)
                                                : integer_result(call, product);
}

Scaling::Method method_of(const Node& node, const Product& product) {
  if (node.op == "FULLY_CONNECTED") return Scaling::Method::kReal;
  const bool has_wide_sums = stated_input(node, product.x).type.element == DType::kInt16 &&
                             stated_input(node, product.bias).type.element != DType::kInt32 &&
                             node.text("quantized_bias_type", "") != "INT32";
  return has_wide_sums ? Scaling::Method::kWide : Scaling::Method::kFixed;
}

// Each element of `counted` meets the weights at one index of that axis.
Count macs_along(const Signature& call, const Type& counted, std::int64_t axis) {
  const std::optional<std::int64_t> extent = call.type(1).extent(axis);
  if (!extent || !call.type(1).elements()) return std::nullopt;
  return count_product(counted.elements(), *extent == 0 ? 0 : *call.type(1).elements() / *extent);
}

template <std::int64_t kOutputAxis>
Count macs_of_result(const Signature& call, const Type& result) {
  return macs_along(call, result, kOutputAxis);
}

Count transposed_macs(const Signature& call, const Type& /*result*/) {
  return macs_along(call, call.type(2), -1);
}

Count batched_macs(const Signature& call, const Type& result) {
  return count_product(result.elements(),
                       call.type(0).extent(call.node.integer("adj_x", 0) != 0 ? -2 : -1));
}

}  // namespace

Product product_of(const Call& call) {
  Product product = unbiased_product_of(call);
  const Tensor* bias = call.optional(product.bias);
  if (bias != nullptr && bias->size() != product.outputs())
    fail("the bias has {} values for {} outputs", bias->size(), product.outputs());
  return product;
}

Tensor first_factor(const Node& node, const Product& product, const Tensor& x) {
  if (node.text("weights_format", "DEFAULT") != "DEFAULT")
    fail("opfit has no kernel for shuffled weights");
  if (x.size() == 0 && product.twin.op != "MatMul") return x;
  Tensor factor = x;
  if (node.op == "BATCH_MATMUL") factor = transposed(x, matrix_order(node, "adj_x", x.rank()));
  if (node.op == "FULLY_CONNECTED") {
    const std::int64_t rows = volume(product.shape, 0, std::ssize(product.shape) - 1);
    if (rows == 0) fail("the input is empty");
    factor = x.reshaped({rows, x.size() / rows});
  }
  const StatedTensor& weights = stated_input(node, 1);
  if (!is_float(x.type()) || !is_quantized(weights)) return factor;
  const std::int64_t length =
      product.twin.op == "MatMul" ? factor.shape().back() : x.size() / x.shape()[0];
  return rounded_rows(factor, length, rounds_asymmetrically(node, product, *weights.quantization));
}

Scaling scaling_of(const Node& node, const Product& product, const Shape& weights) {
  const Format x = input_format(node, product.x);
  const StatedTensor& stated = stated_input(node, 1);
  if (!is_quantized(stated)) fail("the input is quantized, but the weights are not");
  const NumberFormat filters = number_format(stated, weights);
  if (!filters.is_per_tensor() &&
      (filters.block_size > 0 ||
       checked_axis(filters.axis, std::ssize(weights)) != product.output_axis))
    fail("the weights must have one scale, or one for each output");
  if (node.op == "BATCH_MATMUL" && stated_output(node).type.element == DType::kInt32) {
    return {.factors = std::vector(product.outputs(), 1.0),
            .method = Scaling::Method::kReal,
            .result = {DType::kInt32, 1, 0, integer_range(DType::kInt32)}};
  }
  Scaling scaling{.x_zero_point = x.zero_point,
                  .method = method_of(node, product),
                  .result = output_format(node)};
  // LiteRT's kernels for int8 filters ignore a zero point.
  if (filters.is_per_tensor() && (x.type == DType::kUint8 || product.twin.op == "MatMul"))
    scaling.weights_zero_point = static_cast<std::int32_t>(filters.zero_point());
  for (std::int64_t output = 0; output < product.outputs(); ++output)
    scaling.factors.push_back(x.scale * filters.scale(output) / scaling.result.scale);
  return scaling;
}

void add_products(Entries& entries) {
  const auto add_product = [&](std::string_view name, std::string_view twin,
                               decltype(Traits::macs) macs) {
    Traits& traits = entries.add<product_of, product_result>(name, twin);
    traits.macs = macs;
    if (traits.has(kTransposed)) traits.roles = {kSetting, kWeights, kData, kBias};
  };
  add_product("CONV_2D", "Conv", macs_of_result<0>);
  add_product("DEPTHWISE_CONV_2D", "Conv", macs_of_result<-1>);
  add_product("CONV_3D", "Conv", macs_of_result<-1>);
  add_product("TRANSPOSE_CONV", "ConvTranspose", transposed_macs);
  add_product("CONV_3D_TRANSPOSE", "ConvTranspose", transposed_macs);
  add_product("FULLY_CONNECTED", "Gemm", macs_of_result<0>);
  add_product("BATCH_MATMUL", "MatMul", batched_macs);
}

}  // namespace opfit::ops::lite
