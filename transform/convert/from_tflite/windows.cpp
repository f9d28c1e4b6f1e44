// Convolutions, pools, matrix products and resizing.
#include <algorithm>
#include <cmath>

#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "transform/convert/from_tflite/rules.h"
#include "transform/convert/grid.h"

namespace opfit::conversion::from_tflite {
namespace {

Held channels_first(LiteNode& from, const Held& x) {
  return from.out.transposed(x, inverse(channels_last(x.rank())));
}

// An operator on `inputs[0]`, which is a map of TFLite's.
Held on_a_map(LiteNode& from, std::string_view op, Helds inputs, const Format& format,
              Attributes attributes) {
  const Order order = channels_last(inputs[0].rank());
  inputs[0] = channels_first(from, inputs[0]);
  while (inputs.back().is_absent()) inputs.pop_back();
  return from.out.transposed(
      from.out.add(op, inputs, {permuted(from.shape(), inverse(order)), format},
                   std::move(attributes)),
      order);
}

// "stride_h" and its kin.
Shape for_each_axis(const Node& node, std::string_view prefix, std::string_view suffix,
                    std::size_t axes) {
  Shape values;
  for (const char axis : std::string_view("dhw").substr(3 - axes))
    values.push_back(node.integer(fmt::format("{}_{}{}", prefix, axis, suffix), 1));
  return values;
}

// `large` is the input, or the result of a transposed convolution.
Attributes window_of(const Node& node, const Shape& kernel, const Shape& large,
                     const Shape& small) {
  const std::size_t axes = kernel.size();
  const Shape strides = for_each_axis(node, "stride", "", axes);
  const Shape dilations = for_each_axis(node, "dilation", "_factor", axes);
  const bool is_same = node.text("padding", "SAME") == "SAME";
  const bool is_transposed = node.op.find("TRANSPOSE") != std::string::npos;
  Shape pads(2 * axes);
  Shape extra(axes);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const auto covered = [&](std::int64_t steps) {
      return ((steps - 1) * strides[axis]) + ((kernel[axis] - 1) * dilations[axis]) + 1;
    };
    const std::int64_t size = large[axis + 1];
    if (is_same)
      pads[axis] =
          std::max<std::int64_t>(covered((size + strides[axis] - 1) / strides[axis]) - size, 0) / 2;
    const std::int64_t beyond = covered(small[axis + 1]) - pads[axis] - size;
    pads[axes + axis] = std::max<std::int64_t>(beyond, 0);
    extra[axis] = std::max<std::int64_t>(-beyond, 0);
    if (is_transposed && extra[axis] >= strides[axis])
      refuse(node.op + " with a result that is larger than its input fills");
  }
  Attributes attributes{{"kernel_shape", kernel}, {"strides", strides}, {"pads", pads}};
  if (std::ranges::max(dilations) > 1) attributes.emplace_back("dilations", dilations);
  if (is_transposed && std::ranges::max(extra) > 0)
    attributes.emplace_back("output_padding", extra);
  return attributes;
}

// Old files of float activations call their signed weights uint8.
Held weights_for(LiteNode& from, const Held& x, std::size_t index) {
  const Held weights = from.input(index);
  if (weights.is_absent()) refuse(from.node().op + " without weights");
  const bool is_mislabelled = !x.format.is_quantized() && weights.format.is_quantized() &&
                              weights.format.type == DType::kUint8 &&
                              weights.format.zero_point() == 0 &&
                              from.format_of(from.node().input(index)).is_quantized();
  return is_mislabelled ? from.out.relabelled(weights, {DType::kInt8, weights.format.quantization})
                        : weights;
}

// Kernels add a bias of integers to their sums, whatever scale the file gives it.
Held bias_for(LiteNode& from, const Held& x, const Held& weights, std::size_t index) {
  Held bias = from.input(index);
  if (bias.is_absent() || is_float(bias.format.type) || !x.format.is_quantized() ||
      !weights.format.is_quantized())
    return bias;
  if (!from.is_constant(index)) refuse(from.node().op + " with a quantized bias that varies");
  NumberFormat numbers{{.type = DType::kInt32, .axis = 0}, {}};
  for (const float scale : weights.format.quantization->scales)
    numbers.scales.push_back(scale * x.format.quantization->scales[0]);
  const Tensor stored = from.out.elements(reshaped(bias, {bias.size()}));
  const Format format = Format::of(numbers, 1);
  const bool fits = std::ranges::all_of(
      stored.to_integers(), [](std::int64_t one) { return std::in_range<std::int32_t>(one); });
  const Held own =
      from.out.constant(fits ? ops::cast(stored, DType::kInt32) : stored, format.quantization);
  return fits ? own : from.out.constant(from.out.reals(own));
}

Held convolution(LiteNode& from) {
  const Node& node = from.node();
  const Held x = from.input(0);
  const Held stored = weights_for(from, x, 1);
  const Held weights = from.out.transposed(stored, node.op == "CONV_3D"   ? Order{4, 3, 0, 1, 2}
                                                   : node.op == "CONV_2D" ? Order{0, 3, 1, 2}
                                                                          : Order{3, 0, 1, 2});
  Attributes attributes =
      window_of(node, ops::extents(weights.shape(), 2, weights.rank()), x.shape(), from.shape());
  attributes.emplace_back("group", x.shape().back() / weights.shape()[1]);
  return on_a_map(from, "Conv", {x, weights, bias_for(from, x, weights, 2)}, from.format(),
                  std::move(attributes));
}

Held transposed_convolution(LiteNode& from) {
  const Held x = from.input(2);
  const Held weights = from.out.transposed(
      weights_for(from, x, 1), x.rank() == 5 ? Order{4, 3, 0, 1, 2} : Order{3, 0, 1, 2});
  return on_a_map(from, "ConvTranspose", {x, weights, bias_for(from, x, weights, 3)}, from.format(),
                  window_of(from.node(), ops::extents(weights.shape(), 2, weights.rank()),
                            from.shape(), x.shape()));
}

Held pool(LiteNode& from) {
  const Node& node = from.node();
  const Held x = from.copied(0);
  const Attributes window =
      window_of(node, {node.integer("filter_height", 1), node.integer("filter_width", 1)},
                x.shape(), from.shape());
  if (node.op != "L2_POOL_2D")
    return on_a_map(from, node.op == "MAX_POOL_2D" ? "MaxPool" : "AveragePool", {x}, from.format(),
                    window);
  const Held mean =
      on_a_map(from, "AveragePool", {from.out.broadcast("Mul", {x, x}, {})}, {}, window);
  return from.out.mapped("Sqrt", {mean}, from.format());
}

Held fully_connected(LiteNode& from) {
  OnnxAssembly& out = from.out;
  if (from.node().text("weights_format", "DEFAULT") != "DEFAULT")
    refuse("FULLY_CONNECTED with shuffled weights");
  Held weights = weights_for(from, from.input(0), 1);
  Shape shape = from.shape();
  if (shape.size() < 2) shape.insert(shape.begin(), 1);
  Held x = reshaped(from.input(0), ops::joined(ops::extents(shape, 0, std::ssize(shape) - 1),
                                               {weights.shape()[1]}));
  const Held bias = bias_for(from, x, weights, 2);
  out.follow_with_weights(x, weights);
  if (shape.size() == 2)
    return out.add("Gemm", bias.is_absent() ? Helds{x, weights} : Helds{x, weights, bias},
                   {shape, from.format()}, {{"transB", 1}});
  const Held y = out.add("MatMul", {x, out.transposed(weights, {1, 0})},
                         {shape, bias.is_absent() ? from.format() : Format{}});
  return bias.is_absent() ? y : out.broadcast("Add", {y, bias}, from.format());
}

Held batch_product(LiteNode& from) {
  const auto factor = [&](std::size_t index, std::string_view adjoint) {
    const Held x = from.input(index);
    const Order order = ending_in(x.rank() - 2, ops::first_integers(x.rank()));
    return from.node().integer(adjoint, 0) != 0 ? from.out.transposed(x, order) : x;
  };
  if (!from.format().is_real()) refuse("BATCH_MATMUL that gives its plain sums");
  return from.out.add("MatMul", {factor(0, "adj_x"), factor(1, "adj_y")},
                      {from.shape(), from.format()});
}

// Where ONNX would break a tie the other way, the cells are listed.
Held resize(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Grid grid{from.node().integer("align_corners", 0) != 0,
                  from.node().integer("half_pixel_centers", 0) != 0};
  const bool is_nearest = from.node().op == "RESIZE_NEAREST_NEIGHBOR";
  Node twin{.op = "Resize",
            .opset = 18,
            .attributes = {{"mode", std::string(is_nearest ? "nearest" : "linear")},
                           {"coordinate_transformation_mode", std::string(grid.name())}}};
  if (is_nearest)
    twin.attributes.emplace_back(
        "nearest_mode", std::string(grid.name() == "asymmetric" ? "floor" : "round_prefer_ceil"));
  Held x = from.copied(0);
  const Shape shape = from.shape();
  const auto is_alike = [&](std::int64_t axis) {
    const auto size = static_cast<float>(shape[axis]);
    const ops::ResizedAxis resized{x.shape()[axis], shape[axis],
                                   size / static_cast<float>(x.shape()[axis]), size};
    return grid.gives(ops::resampling_taps(twin, resized), is_nearest, resized.input);
  };
  if (!is_nearest || (is_alike(1) && is_alike(2)))
    return on_a_map(from, "Resize", {x, {}, {}, out.int64s(permuted(shape, {0, 3, 1, 2}))},
                    x.format, twin.attributes);
  const Order order = out.order_for({x});
  Shape sizes = x.shape();
  x = out.transposed(x, order);
  for (const std::int64_t axis : {1, 2}) {
    Shape cells;
    for (std::int64_t cell = 0; cell < shape[axis]; ++cell)
      cells.push_back(std::lround(grid.source(true, cell, sizes[axis], shape[axis])));
    sizes[axis] = shape[axis];
    x = out.add("Gather", {x, out.int64s(cells)}, {permuted(sizes, order), x.format},
                {{"axis", place_of(axis, order)}});
  }
  return out.transposed(x, inverse(order));
}

Held blocks(LiteNode& from) {
  return on_a_map(from, from.node().op == "DEPTH_TO_SPACE" ? "DepthToSpace" : "SpaceToDepth",
                  {from.copied(0)}, from.format(),
                  {{"blocksize", from.node().integer("block_size", 1)}});
}

Held local_response(LiteNode& from) {
  const Node& node = from.node();
  const std::int64_t size = (2 * node.integer("radius", 0)) + 1;
  return on_a_map(from, "LRN", {from.input(0)}, from.format(),
                  {{"size", size},
                   {"bias", node.real("bias", 0)},
                   {"alpha", node.real("alpha", 0) * static_cast<float>(size)},
                   {"beta", node.real("beta", 0)}});
}

}  // namespace

void add_windows(Rules& rules) {
  rules.insert({{"AVERAGE_POOL_2D", pool},
                {"BATCH_MATMUL", batch_product},
                {"CONV_2D", convolution},
                {"CONV_3D", convolution},
                {"CONV_3D_TRANSPOSE", transposed_convolution},
                {"DEPTHWISE_CONV_2D", convolution},
                {"DEPTH_TO_SPACE", blocks},
                {"FULLY_CONNECTED", fully_connected},
                {"L2_POOL_2D", pool},
                {"LOCAL_RESPONSE_NORMALIZATION", local_response},
                {"MAX_POOL_2D", pool},
                {"RESIZE_BILINEAR", resize},
                {"RESIZE_NEAREST_NEIGHBOR", resize},
                {"SPACE_TO_DEPTH", blocks},
                {"TRANSPOSE_CONV", transposed_convolution}});
}

}  // namespace opfit::conversion::from_tflite
