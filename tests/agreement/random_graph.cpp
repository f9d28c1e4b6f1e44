#include "agreement/random_graph.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <random>

#include "support/models.h"

namespace opfit {
namespace {

using Map = RandomGraph::Map;
using Extent = std::int64_t;

constexpr Extent kLargestExtent = 16;

std::string declared(std::string_view type, const Shape& shape, std::string_view name) {
  if (shape.empty()) return fmt::format("{} {}", type, name);
  return fmt::format("{}[{}] {}", type, fmt::join(shape, ","), name);
}

// Every map has four axes, so any step can follow any other.
class Grower {
 public:
  explicit Grower(std::uint32_t seed) : engine_(seed) {}

  RandomGraph grow() && {
    constexpr std::array kSteps{
        &Grower::convolve,  &Grower::convolve, &Grower::convolve,  &Grower::pool,
        &Grower::activate,  &Grower::activate, &Grower::clip,      &Grower::hard_swish,
        &Grower::normalize, &Grower::scale,    &Grower::scale,     &Grower::join,
        &Grower::slice,     &Grower::pad,      &Grower::transpose, &Grower::fold_rows,
        &Grower::reduce,    &Grower::multiply, &Grower::upsample,  &Grower::gate};
    graph_.is_quantized = below(4) == 0;
    graph_.inputs = {{"x", {1, 2 * (1 + below(3)), 4 + below(5), 4 + below(5)}}};
    std::vector<Map> pool{rounded(graph_.inputs[0])};
    for (Extent steps = 3 + below(8); steps > 0; --steps) {
      const Map from = pool[pool.size() - 1 - (below(4) == 0 ? below(std::ssize(pool)) : 0)];
      pool.push_back(rounded((this->*pick(kSteps))(from)));
    }
    graph_.outputs = {pool.back()};
    if (below(2) == 0) graph_.outputs.push_back(graph_.maps[below(std::ssize(graph_.maps) - 1)]);
    return std::move(graph_);
  }

 private:
  // The engine's output is fixed by the standard; that of its distributions is not.
  Extent below(Extent limit) { return static_cast<Extent>(engine_() % limit); }

  template <class Choices>
  typename Choices::value_type pick(const Choices& choices) {
    return choices[below(std::ssize(choices))];
  }

  template <class Values>
  std::string constant(std::string_view type, const Shape& shape, const Values& values) {
    std::string name = fmt::format("k{}", constants_++);
    graph_.weights += fmt::format("{}{} = {{{}}}", graph_.weights.empty() ? "" : ",\n",
                                  declared(type, shape, name), fmt::join(values, ","));
    return name;
  }

  std::string scalar(double value) { return constant("float", {}, std::array{value}); }
  std::string integers(const Shape& values) {
    return constant("int64", {std::ssize(values)}, values);
  }

  std::string weights(const Shape& shape, double lowest = -0.5) {
    std::vector<double> values(*element_count(shape));
    for (double& value : values) value = lowest + (static_cast<double>(below(65)) / 64);
    return constant("float", shape, values);
  }

  // Absent, constant or given at run time.
  std::string bound(double value) {
    const Extent state = below(4);
    if (state == 0) return "";
    if (state > 1) return scalar(value);
    graph_.inputs.push_back({fmt::format("bound{}", graph_.inputs.size()), {}});
    return graph_.inputs.back().name;
  }

  std::string add_node(const std::string& call) {
    std::string name = fmt::format("t{}", results_++);
    graph_.nodes += fmt::format("{} = {}\n", name, call);
    return name;
  }

  template <class... Parts>
  Map add(Shape shape, fmt::format_string<Parts...> call, Parts&&... parts) {
    graph_.maps.push_back(
        {add_node(fmt::format(call, std::forward<Parts>(parts)...)), std::move(shape)});
    return graph_.maps.back();
  }

  Map rounded(const Map& x) {
    if (!graph_.is_quantized) return x;
    const std::string step = scalar(pick(std::array{0.0625, 0.05}));
    const std::string zero = constant("int8", {}, std::array{pick(std::array{0, 0, 3})});
    const std::string stored =
        add_node(fmt::format("QuantizeLinear({}, {}, {})", x.name, step, zero));
    return add(x.shape, "DequantizeLinear({}, {}, {})", stored, step, zero);
  }

  std::string filters(const Shape& shape) {
    if (!graph_.is_quantized) return weights(shape);
    Shape values(*element_count(shape));
    for (Extent& value : values) value = below(255) - 127;
    const std::string stored = constant("int8", shape, values);
    return add_node(fmt::format("DequantizeLinear({}, {})", stored, scalar(1.0 / 256)));
  }

  Map convolve(const Map& x) {
    const Extent group = x.shape[1] % 2 == 0 ? pick(std::array<Extent, 3>{1, 2, x.shape[1]}) : 1;
    const Extent channels = group * (1 + below(group > 2 ? 1 : 4));
    const Extent kernel = 1 + below(3);
    const Extent stride = 1 + below(2);
    const Extent dilation = 1 + below(2);
    const Extent span = (kernel - 1) * dilation;
    const Extent before = below(span + 1);
    const std::string filter = filters({channels, x.shape[1] / group, kernel, kernel});
    const std::string bias = below(2) == 0 ? ", " + weights({channels}) : "";
    return add(
        {x.shape[0], channels, ((x.shape[2] - 1) / stride) + 1, ((x.shape[3] - 1) / stride) + 1},
        "Conv<group = {0}, strides = [{1},{1}], dilations = [{2},{2}], "
        "pads = [{3},{3},{4},{4}]>({5}, {6}{7})",
        group, stride, dilation, before, span - before, x.name, filter, bias);
  }

  Map pool(const Map& x) {
    const Extent kernel = 2 + below(2);
    const Extent stride = 1 + below(2);
    const auto extent = [&](int axis) { return ((x.shape[axis] + 2 - kernel) / stride) + 1; };
    return add({x.shape[0], x.shape[1], extent(2), extent(3)},
               "{0}kernel_shape = [{1},{1}], strides = [{2},{2}], pads = [1,1,1,1]>({3})",
               pick(std::array{"MaxPool<", "AveragePool<", "AveragePool<count_include_pad = 1, "}),
               kernel, stride, x.name);
  }

  Map activate(const Map& x) {
    if (below(6) == 0) return add(x.shape, "PRelu({}, {})", x.name, weights({x.shape[1], 1, 1}));
    return add(
        x.shape, "{}({})",
        pick(std::array{"Relu", "Relu", "LeakyRelu<alpha = 0.2>", "Sigmoid", "Tanh", "Neg", "Abs",
                        "HardSigmoid", "HardSwish", "Elu", "Softmax<axis = 1>", "Identity"}),
        x.name);
  }

  Map clip(const Map& x) {
    const std::string low = bound(pick(std::array{0.0, 0.0, -1.0}));
    const std::string high = bound(pick(std::array{6.0, 1.0}));
    if (high.empty()) return add(x.shape, "Clip({}{}{})", x.name, low.empty() ? "" : ", ", low);
    return add(x.shape, "Clip({}, {}, {})", x.name, low, high);
  }

  Map hard_swish(const Map& x) {
    const Map moved = add(x.shape, "Add({}, {})", x.name, scalar(3));
    const std::string low = bound(0);
    const Map clipped = add(x.shape, "Clip({}, {}, {})", moved.name, low, scalar(6));
    const Map product = add(x.shape, "Mul({}, {})", x.name, clipped.name);
    return add(x.shape, "Div({}, {})", product.name, scalar(6));
  }

  Map gate(const Map& x) {
    const Map odds = add(x.shape, "Sigmoid({})", x.name);
    return add(x.shape, "Mul({}, {})", x.name, odds.name);
  }

  Map normalize(const Map& x) {
    const Shape channels{x.shape[1]};
    const std::array parts{weights(channels), weights(channels), weights(channels),
                           weights(channels, 0.5)};
    return add(x.shape, "BatchNormalization({}, {})", x.name, fmt::join(parts, ", "));
  }

  Map scale(const Map& x) {
    const Shape shape =
        pick(std::array<Shape, 4>{{{}, {x.shape[1], 1, 1}, {1, x.shape[1], 1, 1}, {x.shape[3]}}});
    const std::string_view op = pick(std::array{"Add", "Sub", "Mul", "Div"});
    const std::string other = weights(shape, op == "Div" ? 0.5 : -0.5);
    if (op != "Div" && below(2) == 0) return add(x.shape, "{}({}, {})", op, other, x.name);
    return add(x.shape, "{}({}, {})", op, x.name, other);
  }

  Map join(const Map& x) {
    std::vector<Map> alike{x};
    std::ranges::copy_if(graph_.maps, std::back_inserter(alike),
                         [&](const Map& other) { return other.shape == x.shape; });
    const Map other = pick(alike);
    const Extent axis = 1 + below(3);
    if (below(2) == 0 || x.shape[axis] > kLargestExtent)
      return add(x.shape, "{}({}, {})", pick(std::array{"Add", "Sub", "Max"}), x.name, other.name);
    Shape shape = x.shape;
    shape[axis] *= 2;
    return add(shape, "Concat<axis = {}>({}, {})", axis, x.name, other.name);
  }

  Map slice(const Map& x) {
    const Extent axis = 1 + below(3);
    const Extent start = below(std::min<Extent>(2, x.shape[axis]));
    const Extent step = 1 + below(2);
    Shape shape = x.shape;
    shape[axis] = (shape[axis] - start + step - 1) / step;
    const std::array parts{integers({start}), integers({99}), integers({axis - 4}),
                           integers({step})};
    return add(shape, "Slice({}, {})", x.name, fmt::join(parts, ", "));
  }

  Map pad(const Map& x) {
    const Extent rows = below(2);
    const Extent columns = below(3);
    const std::string pads = integers({0, 0, rows, 0, 0, 0, rows, columns});
    const std::string value = bound(pick(std::array{0.0, 1.5}));
    return add({x.shape[0], x.shape[1], x.shape[2] + (2 * rows), x.shape[3] + columns},
               "Pad({}, {}{}{})", x.name, pads, value.empty() ? "" : ", ", value);
  }

  Map transpose(const Map& x) {
    const Shape order = pick(std::array<Shape, 3>{{{0, 2, 3, 1}, {0, 3, 1, 2}, {0, 1, 3, 2}}});
    Shape shape;
    for (const Extent axis : order) shape.push_back(x.shape[axis]);
    return add(shape, "Transpose<perm = [{}]>({})", fmt::join(order, ","), x.name);
  }

  // By shape arithmetic, as exporters write it.
  Map fold_rows(const Map& x) {
    if (x.shape[2] * x.shape[3] > 2 * kLargestExtent) return pool(x);
    const std::string kept = add_node(fmt::format("Shape<end = 2>({})", x.name));
    const std::string shape =
        add_node(fmt::format("Concat<axis = 0>({}, {})", kept, integers({-1, 1})));
    return add({x.shape[0], x.shape[1], x.shape[2] * x.shape[3], 1}, "Reshape({}, {})", x.name,
               shape);
  }

  Map reduce(const Map& x) {
    const Map whole = add({x.shape[0], x.shape[1], 1, 1}, "{}({})",
                          pick(std::array{"GlobalAveragePool", "GlobalMaxPool",
                                          "ReduceMean<axes = [2,3]>", "ReduceMax<axes = [-1,-2]>"}),
                          x.name);
    return add(x.shape, "{}({}, {})", pick(std::array{"Add", "Mul"}), x.name, whole.name);
  }

  Map multiply(const Map& x) {
    const Extent columns = 1 + below(6);
    return add({x.shape[0], x.shape[1], x.shape[2], columns}, "MatMul({}, {})", x.name,
               filters({x.shape[3], columns}));
  }

  Map upsample(const Map& x) {
    if (std::max(x.shape[2], x.shape[3]) > kLargestExtent / 2) return pool(x);
    const Shape shape{x.shape[0], x.shape[1], 2 * x.shape[2], 2 * x.shape[3]};
    if (below(2) == 0) {
      return add(shape, "ConvTranspose<strides = [2,2]>({}, {})", x.name,
                 filters({x.shape[1], x.shape[1], 2, 2}));
    }
    const std::string scales = constant("float", {4}, std::array{1, 1, 2, 2});
    return add(shape, "Resize<mode = \"{}\">({}, , {})", pick(std::array{"nearest", "linear"}),
               x.name, scales);
  }

  std::mt19937 engine_;
  RandomGraph graph_;
  int constants_ = 0;
  int results_ = 0;
};

}  // namespace

// The results' shapes are left open, so that opfit must find them.
std::string RandomGraph::model_giving(const std::vector<Map>& results) const {
  std::vector<std::string> takes;
  takes.reserve(inputs.size());
  for (const Map& input : inputs) takes.push_back(declared("float", input.shape, input.name));
  std::vector<std::string> gives;
  gives.reserve(results.size());
  for (const Map& result : results) gives.push_back("float[?,?,?,?] " + result.name);
  return model_text(fmt::format("({}) => ({}) <{}> {{\n{}}}", fmt::join(takes, ", "),
                                fmt::join(gives, ", "), weights, nodes));
}

RandomGraph random_graph(std::uint32_t seed) { return Grower(seed).grow(); }

}  // namespace opfit
