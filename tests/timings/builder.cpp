#include "timings/builder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace opfit {
namespace {

using Map = Builder::Map;

const Map kScale{"scale"};
const Map kZero{"zero"};

std::string names_of(const std::vector<Map>& maps) {
  return fmt::format("{}", fmt::join(maps | std::views::transform(&Map::name), ", "));
}

std::string attributes_of(const Builder::Window& window) {
  return fmt::format("kernel_shape = [{0}, {1}], strides = [{2}, {2}], pads = [{3}, {4}, {3}, {4}]",
                     window.height, window.width, window.stride,
                     window.is_padded ? window.height / 2 : 0,
                     window.is_padded ? window.width / 2 : 0);
}

}  // namespace

std::string_view Builder::float_type() const {
  return numbers_ == Numbers::kFloat16 ? "float16" : "float";
}

Map Builder::image(int side) {
  return quantized(input(float_type(), fmt::format("1,3,{0},{0}", side), 3));
}

Map Builder::input(std::string_view type, std::string_view dims, int channels) {
  const Map x{fmt::format("t{}", names_++), channels};
  inputs_ += fmt::format("{}{}[{}] {}", inputs_.empty() ? "" : ", ", type, dims, x.name);
  return x;
}

std::string Builder::finish(const std::vector<Map>& outputs) const {
  return fmt::format(
      "<ir_version: 10, opset_import: [\"\" : 17]> g ({}) => ({})\n"
      "<float scale = {{0.125}}, int8 zero = {{0}}, float[4] twice = {{1, 1, 2, 2}}> {{\n{}}}",
      inputs_, names_of(outputs), nodes_);
}

Map Builder::node(std::string_view op, const std::vector<Map>& inputs) {
  const Map y{fmt::format("t{}", names_++), inputs.empty() ? 0 : inputs[0].channels};
  nodes_ += fmt::format("{} = {}({})\n", y.name, op, names_of(inputs));
  return y;
}

Map Builder::quantized(const Map& x) {
  if (numbers_ != Numbers::kInt8) return x;
  return node("DequantizeLinear", {node("QuantizeLinear", {x, kScale, kZero}), kScale, kZero});
}

Map Builder::apply(std::string_view op, const std::vector<Map>& inputs) {
  return quantized(node(op, inputs));
}

Map Builder::integers(const std::vector<int>& values) {
  return node(fmt::format("Constant<value_ints = [{}]>", fmt::join(values, ", ")), {});
}

Map Builder::constant(const std::vector<int>& dims) {
  const std::string_view type = numbers_ == Numbers::kInt8 ? "int8" : float_type();
  const Map ones =
      node(fmt::format("ConstantOfShape<value = {}[1] {{1}}>", type), {integers(dims)});
  return numbers_ == Numbers::kInt8 ? node("DequantizeLinear", {ones, kScale, kZero}) : ones;
}

Map Builder::conv(const Map& x, int channels, Window window, int groups) {
  const Map weights = constant({channels, x.channels / groups, window.height, window.width});
  return {
      apply(fmt::format("Conv<group = {}, {}>", groups, attributes_of(window)), {x, weights}).name,
      channels};
}

// In a quantized network, saturation does its work.
Map Builder::relu(const Map& x) { return numbers_ == Numbers::kInt8 ? x : apply("Relu", {x}); }

Map Builder::silu(const Map& x) { return apply("Mul", {x, apply("Sigmoid", {x})}); }

Map Builder::pool(std::string_view op, const Map& x, Window window) {
  return apply(fmt::format("{}<{}>", op, attributes_of(window)), {x});
}

Map Builder::concat(const std::vector<Map>& parts, int axis) {
  Map y = apply(fmt::format("Concat<axis = {}>", axis), parts);
  for (const Map& part : parts | std::views::drop(1)) y.channels += part.channels;
  return y;
}

std::vector<Map> Builder::split(const Map& x, const std::vector<int>& sizes, int axis) {
  std::vector<Map> parts;
  parts.reserve(sizes.size());
  for (const int size : sizes) parts.push_back({fmt::format("t{}", names_++), size});
  const Map listed = integers(sizes);
  nodes_ +=
      fmt::format("{} = Split<axis = {}>({}, {})\n", names_of(parts), axis, x.name, listed.name);
  return parts;
}

Map Builder::upsample(const Map& x) {
  return apply(R"(Resize<coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">)",
               {x, {}, {"twice"}});
}

Map Builder::reshape(const Map& x, const std::vector<int>& dims) {
  return apply("Reshape", {x, integers(dims)});
}

Map Builder::dense(const Map& x, int channels) {
  return {apply("MatMul", {x, constant({x.channels, channels})}).name, channels};
}

Map Builder::classifier(const Map& x, int classes) {
  return dense(apply("Flatten", {apply("GlobalAveragePool", {x})}), classes);
}

}  // namespace opfit
