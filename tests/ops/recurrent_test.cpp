#include "ops/one_node.h"

namespace opfit {
namespace {

// Its gates are all wide open, so the cell adds up tanh(x).
std::vector<Tensor> summing_lstm(std::string_view node, std::int64_t directions,
                                 const Tensor& lengths) {
  const auto each = [&](const std::vector<float>& values, const Shape& shape) {
    return result("Expand", {f32(shape, values), i64({3}, {directions, 1, 1})});
  };
  const Tensor bias = each({50, 50, 50, 0, 0, 0, 0, 0}, {1, 8}).reshaped({directions, 8});
  const Tensor x = f32({2, 1, 1}, {std::atanh(0.25F), std::atanh(0.5F)});
  return results(node, {x, each({0, 0, 0, 1}, {4, 1}), each({0, 0, 0, 0}, {4, 1}), bias, lengths},
                 3);
}

TEST_CASE("a bidirectional LSTM reads its sequence from both ends") {
  const std::vector<Tensor> y = summing_lstm(R"(LSTM<direction = "bidirectional">)", 2, none());
  const float both = std::tanh(0.75F);
  CHECK(y[0] == Near{f32({2, 2, 1, 1}, {std::tanh(0.25F), both, both, std::tanh(0.5F)})});
  CHECK(y[1] == Near{f32({2, 1, 1}, {both, both})});
  CHECK(y[2] == Near{f32({2, 1, 1}, {0.75, 0.75})});
}

TEST_CASE("an LSTM stops at the sequence's length") {
  const std::vector<Tensor> y = summing_lstm(R"(LSTM<direction = "reverse">)", 1, i32({1}, {1}));
  CHECK(y[0] == Near{f32({2, 1, 1, 1}, {std::tanh(0.25F), 0})});
  CHECK(y[2] == Near{f32({1, 1, 1}, {0.25})});
  CHECK_THROWS_WITH(summing_lstm("LSTM", 1, i32({1}, {3})),
                    "sequence_lens must hold 1 lengths of at most 2");
}

TEST_CASE("an empty sequence leaves zeros, not the initial state") {
  const Tensor weights = counting({1, 4, 1});
  const Tensor one = f32({1, 1, 1}, {1});
  CHECK(results("LSTM", {one, weights, weights, none(), i32({1}, {0}), one, one}, 3) ==
        std::vector{f32({1, 1, 1, 1}, {0}), f32({1, 1, 1}, {0}), f32({1, 1, 1}, {0})});
}

TEST_CASE("activations take their parameters in order, and unknown ones are refused") {
  const Tensor ones = f32({2, 1, 1}, {1, 1});
  const std::vector inputs{f32({1, 1, 1}, {-2}), ones, ones};
  CHECK(result(R"(RNN<direction = "bidirectional", activations = ["LeakyRelu", "Affine"],
                      activation_alpha = [0.25, 3.0], activation_beta = [1.0]>)",
               inputs) == f32({1, 2, 1, 1}, {-0.5, -5}));
  CHECK(refusal(R"(RNN<direction = "bidirectional", activations = ["Tanh", "Sine"]>)", inputs) ==
        "an activation is 'Sine', which ONNX does not define");
  CHECK(refusal(R"(RNN<direction = "bidirectional", activations = ["Tanh"]>)", inputs) ==
        "activations must hold 2 names");
}

TEST_CASE("a GRU resets its state, or under linear_before_reset the state's product and bias") {
  // The update gate is shut and the reset gate half open.
  const std::vector inputs{f32({1, 1, 1}, {0}),
                           f32({1, 3, 1}, {0, 0, 0}),
                           f32({1, 3, 1}, {0, 0, 1}),
                           f32({1, 6}, {-99, 0, 0, 0, 0, 1}),
                           none(),
                           f32({1, 1, 1}, {1})};
  CHECK(result("GRU", inputs) == Near{f32({1, 1, 1, 1}, {std::tanh(1.5F)})});
  CHECK(result("GRU<linear_before_reset = 1>", inputs) ==
        Near{f32({1, 1, 1, 1}, {std::tanh(1.0F)})});
}

}  // namespace
}  // namespace opfit
