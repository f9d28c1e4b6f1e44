#include <random>
#include <utility>

#include "executor/models.h"

namespace opfit {
namespace {

bool makes_no_floats(const Graph& graph, const std::vector<Tensor>& inputs) {
  return std::ranges::count(labels_of(graph, inputs), "DequantizeLinear") == 0;
}

// Layers of the form y = Quantize(op(a, ...)), where `a` is a dequantized input of 2x4x5x5 and `b`
// is a dequantized constant.
class RandomLayer {
 public:
  struct Form {
    std::string_view op;
    Shape constant{};
    int channel_axis = -1;  // of the constant's scales, if it has several
    bool keeps_format = false;
  };

  RandomLayer(Form form, unsigned seed) : form_(std::move(form)), random_(seed) {}

  Tensor input() { return bytes({2, 4, 5, 5}, type_); }

  Graph graph() {
    const DType other = random_() % 2 == 0 ? DType::kInt8 : DType::kUint8;
    const Shape channels =
        form_.channel_axis < 0 ? Shape{} : Shape{form_.constant[form_.channel_axis]};
    const std::vector<std::string> constants{declared("w", bytes(form_.constant, other)),
                                             declared("ws", reals(channels, 0.004)),
                                             declared("wz", bytes(channels, other)),
                                             declared("xs", reals({}, 0.02)),
                                             declared("xz", bytes({}, type_)),
                                             declared("ys", reals({}, 0.05)),
                                             declared("yz", bytes({}, type_)),
                                             declared("bias", reals({6}, 1)),
                                             "int64[8] pads = {0, 1, 0, 2, 0, 0, 1, 0}"};
    return graph_of(fmt::format(R"(
      g ({0}[2, 4, 5, 5] x) => ({0} y) <{1}> {{
        a = DequantizeLinear(x, xs, xz)
        b = DequantizeLinear<axis = {2}>(w, ws, wz)
        real = {3}
        y = QuantizeLinear(real, {4})
      }})",
                                name_of(type_), fmt::join(constants, ", "), form_.channel_axis,
                                form_.op, form_.keeps_format ? "xs, xz" : "ys, yz"));
  }

 private:
  static std::string declared(std::string_view name, const Tensor& tensor) {
    const std::string_view type = is_float(tensor.type()) ? "float" : name_of(tensor.type());
    return fmt::format("{}{} {} = {{{}}}", type,
                       tensor.rank() == 0 ? "" : fmt::format("{}", tensor.shape()), name,
                       fmt::join(tensor.to_doubles(), ", "));
  }

  Tensor bytes(const Shape& shape, DType type) {
    Tensor tensor(type, shape);
    for (std::uint8_t& byte : tensor.mutable_values<std::uint8_t>()) byte = random_() % 256;
    return tensor;
  }

  // From `least` to twice that.
  Tensor reals(const Shape& shape, float least) {
    Tensor tensor(DType::kFloat32, shape);
    for (float& value : tensor.mutable_values<float>()) {
      value = least * (1 + (static_cast<float>(random_() % 1000) / 1000));
    }
    return tensor;
  }

  Form form_;
  std::mt19937 random_;
  DType type_ = random_() % 2 == 0 ? DType::kInt8 : DType::kUint8;
};

void check_against_floats(const RandomLayer::Form& form, bool in_integers, double steps) {
  CAPTURE(std::string(form.op));
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    RandomLayer layer(form, seed);
    const Graph graph = layer.graph();
    const std::vector inputs{layer.input()};
    CHECK(makes_no_floats(graph, inputs) == in_integers);
    CHECK(outputs_of(graph, inputs)[0] == Near{node_by_node(graph, inputs), steps});
  }
}

TEST_CASE("products and means in integers are within one step of the float nodes") {
  check_against_floats({"Conv<pads = [1, 0, 1, 2]>(a, b, bias)", {6, 4, 3, 3}, 0}, true, 1);
  check_against_floats({"Conv<group = 2, strides = [2, 1]>(a, b)", {6, 2, 1, 2}}, true, 1);
  check_against_floats({"MatMul(a, b)", {5, 3}, 1}, true, 1);
  check_against_floats({"MatMul(a, a)"}, true, 1);
  check_against_floats({"Conv<group = 4, dilations = [1, 2]>(a, b)", {4, 1, 2, 2}, 0}, true, 1);
  check_against_floats({"ConvTranspose<strides = [2, 3]>(a, b, bias)", {4, 6, 3, 2}, 1}, true, 1);
  check_against_floats({"AveragePool<kernel_shape = [3, 2], pads = [1, 1, 1, 0]>(a)"}, true, 1);
  check_against_floats({"GlobalAveragePool(a)"}, true, 1);
}

TEST_CASE("tables, sums and selections give exactly what the float nodes do") {
  for (const std::string_view op : {"Sigmoid(a)", "LeakyRelu<alpha = 0.1>(a)", "Clip(a, xs)"}) {
    check_against_floats({op}, true, 0);
  }
  check_against_floats({"Add(a, b)", {4, 1, 1}}, true, 0);
  check_against_floats({"Mul(a, a)"}, true, 0);
  for (const Shape& smaller : {Shape{2, 4, 1, 1}, {1, 1, 5, 5}, {}})
    check_against_floats({"Mul(a, b)", smaller}, true, 0);
  check_against_floats({"Pad(a, pads, ys)"}, true, 0);
  for (const std::string_view op : {"MaxPool<kernel_shape = [2, 2], pads = [1, 1, 0, 0]>(a)",
                                    "Transpose(a)", "Concat<axis = 1>(a, a)"}) {
    check_against_floats({.op = op, .keeps_format = true}, true, 0);
    check_against_floats({op}, true, 0);
  }
}

TEST_CASE("layers that integers would get wrong run in floats") {
  check_against_floats({"Conv(a, b)", {4, 4, 1, 1}, 1}, false, 1);
  check_against_floats({"MatMul(a, b)", {5, 5}, 0}, false, 1);
}

TEST_CASE("a Gemm with an 8-bit bias and quantized float weights gives floats from integer sums") {
  const Graph graph = graph_of(R"(
    g (int8[1, 2] x) => (float[1, 2] y)
      <float[2, 2] w = {0.5, 0.3, -1, 99}, int8[2] c = {3, -3}, float half = {0.5},
       float quarter = {0.25}, int8 zero = {0}> {
      a = DequantizeLinear(x, half, zero)
      stored = QuantizeLinear(w, quarter, zero)
      b = DequantizeLinear(stored, quarter, zero)
      bias = DequantizeLinear(c, half, zero)
      sums = Gemm<transB = 1, alpha = 2.0, beta = 4.0>(a, b, bias)
      y = Relu(sums)
    })");
  CHECK(labels_of(graph, {i8({1, 2}, {4, 2})}) == Labels{"Gemm + Relu"});
  CHECK(outputs_of(graph, {i8({1, 2}, {4, 2})})[0] == f32({1, 2}, {8.5, 53.5}));
}

Graph long_product(int terms) {
  return graph_of(fmt::format(R"(
    g (uint8[1, {0}] x, uint8[{0}, 1] w) => (float[1, 1] y) <float one = {{1}}> {{
      a = DequantizeLinear(x, one)
      b = DequantizeLinear(w, one)
      y = MatMul(a, b)
    }})",
                              terms));
}

TEST_CASE("a sum is exact up to 32 bits, and is left to floats where it could overflow") {
  const auto sum_of_largest = [](int terms) {
    const Tensor row = u8({1, terms}, std::vector<std::uint8_t>(terms, 255));
    return outputs_of(long_product(terms), {row, row.reshaped({terms, 1})})[0];
  };
  CHECK(sum_of_largest(33025) == f32({1, 1}, {static_cast<float>(33025 * 255 * 255)}));
  CHECK(sum_of_largest(33026) == Near{f32({1, 1}, {33026.0F * 255 * 255}), 1e6});
}

}  // namespace
}  // namespace opfit
