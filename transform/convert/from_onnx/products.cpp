// Convolutions and matrix products.
#include <algorithm>
#include <cmath>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "transform/convert/from_onnx/rules.h"
#include "transform/convert/from_onnx/weights.h"
#include "transform/convert/from_onnx/windows.h"

namespace opfit::conversion::from_onnx {
namespace {

// The weights as the operator takes them, once they have its order of axes.
Held laid_out(LiteAssembly& out, const Product& product, const Order& order) {
  const Held weights = out.transposed(product.weights, order);
  return product.result.is_quantized() ? weights : float_weights(out, weights);
}

// A bias of plain integers is in steps of the sums.
Affine bias_of(Translator& from, const Held& x, const Held& weights) {
  Affine affine(weights.shape()[0]);
  if (!from.is_constant(2)) return affine;
  const Held bias = from.input(2);
  if (bias.size() != 1 && bias.size() != weights.shape()[0]) refuse("a bias of the wrong size");
  const Held own = from.out.settled(bias);
  const Tensor stored = from.out.elements(own);
  affine.shifts = own.format.is_quantized() ? ops::real_values({stored, own.format.numbers()})
                                            : stored.to_doubles();
  affine.shifts.resize(weights.shape()[0], affine.shifts[0]);
  if (bias.format.is_real()) return affine;
  if (!x.format.is_quantized() || !weights.format.is_quantized())
    refuse(from.layer().op + " with scales that are computed at run time");
  const std::vector<float>& scales = weights.format.quantization->scales;
  for (std::size_t at = 0; at < affine.shifts.size(); ++at)
    affine.shifts[at] *= x.format.quantization->scales[0] * scales[std::min(at, scales.size() - 1)];
  return affine;
}

// With all that follows it and can be part of it. `weights` has its output channels first.
Product whole_product(Translator& from, const Held& x, const Held& weights) {
  Affine affine = bias_of(from, x, weights);
  if (!from.has(2) || from.is_constant(2)) {
    absorb_affine_layers(from, affine, 1);
    return product_of(from.out, x, weights, affine, from.wanted());
  }
  Product product = product_of(from.out, x, weights, affine, {});
  product.bias = from.out.as_floats(from.input(2));
  return product;
}

Held convolved(LiteAssembly& out, const LiteWindow& window, const Product& product,
               std::int64_t groups) {
  Held x = window.entering(out, product.x);
  const std::int64_t channels = product.weights.shape()[0];
  const bool is_depthwise = groups > 1 && groups == x.shape().back();
  const bool is_same = !window.is_valid() && window.is_same();
  if (!is_same) x = window.padded(out, x, 0);
  Attributes options = window.options(is_same);
  options.emplace_back("dilation_h_factor", window.dilations.end()[-2]);
  options.emplace_back("dilation_w_factor", window.dilations.back());
  std::string_view op = is_depthwise ? "DEPTHWISE_CONV_2D" : "CONV_2D";
  Order order = is_depthwise ? Order{1, 2, 3, 0} : channels_last(4);
  if (window.axes() == 3) {
    op = "CONV_3D";
    order = {2, 3, 4, 1, 0};
    options.emplace_back("dilation_d_factor", window.dilations[0]);
  } else if (is_depthwise) {
    options.emplace_back("depth_multiplier", channels / groups);
  }
  return window.leaving(
      out, out.add(op, {x, laid_out(out, product, order), product.bias},
                   {window.result_shape(x, channels), product.result}, std::move(options)));
}

Held with_kernel(const Held& weights, const LiteWindow& window) {
  return reshaped(weights, ops::joined(ops::extents(weights.shape(), 0, 2), window.kernel));
}

Held convolution(Translator& from) {
  Held x = from.feature_map();
  const LiteWindow window(from, x, from.input(1));
  const std::int64_t groups = from.node().integer("group", 1);
  Held weights = with_kernel(from.input(1), window);
  if (window.axes() > 3) refuse("Conv over more than three axes");
  if (window.axes() == 3 && groups > 1) refuse("Conv over three axes, in groups");
  if (window.axes() == 3 && x.format.is_quantized()) x = from.out.as_floats(x);
  return convolved(from.out, window, whole_product(from, x, weights), groups);
}

// From [in, out / groups, height, width] to [out, in, height, width], with zeros for what groups
// and dilations leave out.
Held dense_kernel(LiteAssembly& out, const Held& weights, const LiteWindow& window,
                  std::int64_t groups) {
  if (groups == 1 && window.dilations == Shape{1, 1}) return out.transposed(weights, {1, 0, 2, 3});
  if (!out.is_constant(weights))
    refuse("ConvTranspose with groups or dilations, whose weights vary");
  Held own = out.settled(weights);
  const Shape& shape = weights.shape();
  const std::int64_t ins = shape[0] / groups;
  // A scale for each input channel is one for each output, if that is its only input.
  const bool is_by_input = own.format.is_per_axis() && own.format.quantization->axis == 0;
  if (own.format.is_per_axis() && own.format.quantization->axis != 1 && (!is_by_input || ins > 1))
    own = out.as_floats(own);
  const NumberFormat numbers = own.format.is_quantized() ? own.format.numbers() : NumberFormat{};
  const std::vector<double> stored = out.elements(own).to_doubles();
  const Shape full{shape[1] * groups, shape[0], window.reach(0), window.reach(1)};
  const std::int64_t row = ops::volume(full, 1, 4);
  NumberFormat rows{{.type = own.format.type, .axis = 0}, {}, {}};
  std::vector<double> values;
  for (std::int64_t channel = 0; channel < full[0]; ++channel) {
    const std::int64_t scaled = is_by_input ? channel / shape[1] : channel % shape[1];
    rows.scales.push_back(numbers.scale(scaled));
    values.insert(values.end(), row, rows.zero_points.emplace_back(numbers.zero_point(scaled)));
  }
  for (std::int64_t at = 0; at < std::ssize(stored); ++at) {
    const std::int64_t in = at / ops::volume(shape, 1, 4);
    const std::int64_t channel = (in / ins * shape[1]) + (at / (shape[2] * shape[3]) % shape[1]);
    const std::int64_t y = at / shape[3] % shape[2] * window.dilations[0];
    values[(channel * row) + (((in * full[2]) + y) * full[3]) +
           (at % shape[3] * window.dilations[1])] = stored[at];
  }
  return out.constant(
      ops::cast(Tensor::of(full, values), own.format.type),
      own.format.is_per_axis() ? Format::of(rows, 4).quantization : own.format.quantization);
}

Held transposed_convolution(Translator& from) {
  LiteAssembly& out = from.out;
  const LiteWindow window(from, from.input(0), from.input(1));
  if (window.axes() != 2) refuse("ConvTranspose over more than two axes");
  const Product product = whole_product(from, from.input(0),
                                        dense_kernel(out, with_kernel(from.input(1), window),
                                                     window, from.node().integer("group", 1)));
  const Held x = window.entering(out, product.x);
  const Shape wanted = window.result_shape(x, product.weights.shape()[0]);
  Shape full = wanted;
  bool is_same = true;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::int64_t stride = window.strides[axis];
    full[axis + 1] = std::max(((window.input[axis] - 1) * stride) + window.reach(axis),
                              window.pads_begin[axis] + window.output[axis]);
    is_same = is_same && window.output[axis] == window.input[axis] * stride &&
              window.pads_begin[axis] == std::max<std::int64_t>(window.reach(axis) - stride, 0) / 2;
  }
  const Shape& shape = is_same ? wanted : full;
  const Held y =
      out.add("TRANSPOSE_CONV",
              {out.int32s(shape), laid_out(out, product, channels_last(4)), x, product.bias},
              {shape, product.result}, window.options(is_same));
  out.favour({});
  return window.leaving(out,
                        out.sliced(y, {0, window.pads_begin[0], window.pads_begin[1], 0}, wanted));
}

Held fully_connected(LiteAssembly& out, Held x, Held weights, const Affine& affine,
                     const Format& wanted) {
  out.follow_with_weights(x, weights);
  const Product product = product_of(out, x, weights, affine, wanted);
  out.favour({});
  const Order order = ending_in(x.rank() - 1, out.order_for({x}));
  Shape shape = permuted(x.shape(), order);
  shape.back() = weights.shape()[0];
  const Held y =
      out.add("FULLY_CONNECTED",
              {out.transposed(product.x, order), laid_out(out, product, {0, 1}), product.bias},
              {shape, product.result}, {{"keep_num_dims", std::int64_t{x.rank() > 2}}});
  return out.transposed(y, inverse(order));
}

// Neither is a vector.
Held batch_product(LiteAssembly& out, const Held& a, const Held& b, const Shape& shape,
                   const Format& wanted) {
  const Format working = out.working_format("BATCH_MATMUL", {a, b}, wanted);
  require_rank_up_to(5, a.rank() > b.rank() ? a : b, "a matrix product");
  const Format factors = working.is_quantized() ? working : Format{};
  const Held y = out.add("BATCH_MATMUL", {out.operand_for(a, factors), out.operand_for(b, factors)},
                         {shape, factors});
  return a.format.is_real() ? y : out.as(y, a.format);
}

Held matrix_product_of(Translator& from, const Held& left, const Held& right) {
  LiteAssembly& out = from.out;
  const Held a = with_rank(left, 2);
  const Held b = right.rank() == 1 ? reshaped(right, {right.size(), 1}) : right;
  const std::int64_t columns = b.shape().back();
  if (!a.format.is_real()) refuse("MatMul of integers");
  if (out.is_constant(b) && b.size() == b.shape().end()[-2] * columns) {
    Affine affine(columns);
    if (right.rank() > 1) absorb_affine_layers(from, affine, std::ssize(from.shape()) - 1);
    const Held weights = out.transposed(reshaped(b, {b.shape().end()[-2], columns}), {1, 0});
    return reshaped(fully_connected(out, a, weights, affine, from.wanted()), from.shape());
  }
  Shape shape = from.shape();
  if (right.rank() == 1) shape.push_back(1);
  if (left.rank() == 1) shape.insert(shape.end() - 1, 1);
  return reshaped(batch_product(out, a, b, shape, from.wanted()), from.shape());
}

Held matrix_product(Translator& from) {
  return matrix_product_of(from, from.input(0), from.input(1));
}

Held general_product(Translator& from) {
  LiteAssembly& out = from.out;
  const auto factor = [&](std::size_t index, bool is_turned) {
    return out.transposed(from.input(index), is_turned ? Order{1, 0} : Order{0, 1});
  };
  const Held a = factor(0, from.node().integer("transA", 0) != 0);
  const Held weights = factor(1, from.node().integer("transB", 0) == 0);
  if (!a.format.is_real()) refuse("Gemm of integers");
  const double alpha = from.node().real("alpha", 1);
  const Held c = from.input(2);
  const bool is_in_steps = from.has(2) && !c.format.is_real();
  const double beta = is_in_steps ? alpha : from.node().real("beta", 1);
  const bool is_a_bias = !from.has(2) || (from.is_constant(2) && with_rank(c, 2).shape()[0] == 1);
  if (!from.is_constant(1) && !from.has(2) && alpha == 1)
    return batch_product(out, a, out.transposed(weights, {1, 0}), from.shape(), from.wanted());
  Affine affine = is_a_bias ? bias_of(from, a, weights) : Affine(weights.shape()[0]);
  std::ranges::fill(affine.gains, alpha);
  for (double& shift : affine.shifts) shift *= beta;
  if (is_a_bias) {
    absorb_affine_layers(from, affine, 1);
    return fully_connected(out, a, weights, affine, from.wanted());
  }
  if (is_in_steps) refuse("QGemm with a bias for each row");
  const Held term = beta == 1 ? c : out.binary("MUL", c, beta);
  return out.binary("ADD", fully_connected(out, a, weights, affine, {}), term);
}

// Floats hold the sums of ConvInteger and MatMulInteger exactly, up to 2^24.
Held less_zero_point(Translator& from, std::size_t index, std::int64_t axis) {
  LiteAssembly& out = from.out;
  const Held x = from.input(index);
  const Held zero = from.input(index + 2);
  if (from.is_constant(index) &&
      (zero.is_absent() || (from.is_constant(index + 2) && zero.rank() < 2))) {
    NumberFormat steps{{.type = x.format.type, .axis = axis}};
    if (!zero.is_absent()) steps.zero_points = out.elements(zero).to_doubles();
    return out.relabelled(x, Format::of(steps, x.rank()));
  }
  if (zero.is_absent()) return out.as_floats(x);
  if (zero.size() > 1) refuse(from.layer().op + " with several zero points that vary");
  return out.binary("SUB", out.as_floats(x), out.as_floats(reshaped(zero, {})));
}

Held integer_matrix_product(Translator& from) {
  const Held a = from.out.as_floats(less_zero_point(from, 0, -2));
  return from.out.as(matrix_product_of(from, a, less_zero_point(from, 1, -1)), {DType::kInt32});
}

Held integer_convolution(Translator& from) {
  const Held x = from.out.as_floats(less_zero_point(from, 0, 1));
  const LiteWindow window(from, x, from.input(1));
  if (window.axes() != 2) refuse("ConvInteger over more than two axes");
  const Held weights = with_kernel(less_zero_point(from, 1, 0), window);
  const Product product = product_of(from.out, x, weights, Affine(weights.shape()[0]), {});
  return from.out.as(convolved(from.out, window, product, from.node().integer("group", 1)),
                     {DType::kInt32});
}

}  // namespace

Held dense(LiteAssembly& out, const Held& x, const Held& weights, const Held& bias) {
  Affine affine(weights.shape()[0]);
  if (!bias.is_absent()) affine.shifts = out.reals(bias).to_doubles();
  return fully_connected(out, x, weights, affine, {});
}

// In integers, only a convolution has a scale for each channel.
Held scaled_by_channel(LiteAssembly& out, const Held& x, const std::vector<double>& gains,
                       const std::vector<double>& shifts, const Format& wanted) {
  const std::int64_t channels = x.shape()[1];
  if (!x.format.is_quantized() || !wanted.is_quantized()) {
    const Shape shape = ops::joined({channels}, Shape(x.rank() - 2, 1));
    return out.binary("ADD", out.binary("MUL", x, out.numbers(DType::kFloat32, shape, gains)),
                      out.numbers(DType::kFloat32, shape, shifts));
  }
  constexpr std::int8_t kOne = 127;
  Affine affine(channels);
  affine.gains = gains;
  affine.shifts = shifts;
  const Held ones = out.constant(Tensor::of({channels, 1, 1, 1}, std::vector(channels, kOne)),
                                 Format::of(DType::kInt8, 1.0 / kOne, 0).quantization);
  const std::int64_t width = x.rank() > 2 ? x.shape().back() : 1;
  const Held map =
      reshaped(x, {x.shape()[0], channels, x.size() / x.shape()[0] / channels / width, width});
  const Product product =
      product_of(out, out.transposed(map, channels_last(4)), ones, affine, wanted);
  const Held y =
      out.add("DEPTHWISE_CONV_2D", {product.x, laid_out(out, product, {1, 2, 3, 0}), product.bias},
              {product.x.shape(), product.result},
              {{"padding", std::string("VALID")},
               {"stride_h", 1},
               {"stride_w", 1},
               {"depth_multiplier", 1}});
  return reshaped(out.transposed(y, inverse(channels_last(4))), x.shape());
}

void add_product_rules(Rules& rules) {
  rules.insert({{"Conv", convolution},
                {"ConvTranspose", transposed_convolution},
                {"ConvInteger", integer_convolution},
                {"MatMul", matrix_product},
                {"MatMulInteger", integer_matrix_product},
                {"Gemm", general_product}});
}

}  // namespace opfit::conversion::from_onnx
