#include "ops/one_node.h"

namespace opfit {
namespace {

TEST_CASE("a reduction takes its axes from an attribute, an input or the whole tensor") {
  const Tensor x = counting({2, 2, 2});
  CHECK(result("ReduceSum<axes = [0, -1]>", {x}, 11) == f32({1, 2, 1}, {10, 18}));
  CHECK(result("ReduceMean<keepdims = 0>", {x, ints({1})}) == f32({2, 2}, {1, 2, 5, 6}));
  CHECK(result("ReduceMax<keepdims = 0>", {x}) == real(7));
  CHECK(result("ReduceSumSquare<noop_with_empty_axes = 1>", {ints({2, 3})}) == ints({4, 9}));
  CHECK(result("ReduceProd", {ints({2, -3, 4})}) == ints({-24}));
  CHECK(result("ReduceL2", {ints({3, -4})}) == ints({5}));
  CHECK(result("ReduceLogSumExp", {f32({2}, {1000, 1000})}) == Near{f32({1}, {1000.6931}), 1e-3});
}

TEST_CASE("reducing nothing gives the identity in the input's own type") {
  CHECK(result("ReduceMax", {f32({0}, {})}) == f32({1}, {-INFINITY}));
  CHECK(result("ReduceMax", {i32({0}, {})}) == i32({1}, {INT32_MIN}));
  CHECK(result("ReduceMin", {u8({0}, {})}) == u8({1}, {255}));
  CHECK(result("ReduceProd", {ints({})}) == ints({1}));
  CHECK(refusal("ReduceMean", {ints({})}) == "the mean of no integers is undefined");
}

TEST_CASE("CumSum runs either way, with or without the element itself") {
  const Tensor x = i32({3, 1}, {1, 2, 3});
  CHECK(result("CumSum", {x, i64({}, {0})}) == i32({3, 1}, {1, 3, 6}));
  CHECK(result("CumSum<exclusive = 1, reverse = 1>", {x, i64({}, {-2})}) == i32({3, 1}, {5, 3, 0}));
}

TEST_CASE("among equal values the first ranks higher") {
  const Tensor x = f32({4}, {1, 5, 5, 2});
  CHECK(result("ArgMax", {x}) == ints({1}));
  CHECK(result("ArgMax<select_last_index = 1, keepdims = 0>", {x}) == i64({}, {2}));
  const std::vector<Tensor> best = results("TopK", {x, ints({3})}, 2);
  CHECK(best[0] == f32({3}, {5, 5, 2}));
  CHECK(best[1] == ints({1, 2, 3}));
  CHECK(result("TopK<k = 1, axis = 0>", {counting({2, 2})}, 9) == f32({1, 2}, {2, 3}));
  CHECK(refusal("TopK", {x, ints({5})}) == "cannot take 5 of 4 elements");
}

TEST_CASE("Softmax flattens from its axis on before opset 13") {
  const Tensor x = f32({1, 2, 2}, {900, 900, 900, 900});
  CHECK(result("Softmax<axis = 1>", {x}, 12) == f32({1, 2, 2}, {0.25, 0.25, 0.25, 0.25}));
  CHECK(result("Softmax<axis = 1>", {x}, 13) == f32({1, 2, 2}, {0.5, 0.5, 0.5, 0.5}));
  CHECK(result("LogSoftmax", {f32({2}, {0, -2000})}) == f32({2}, {0, -2000}));
}

TEST_CASE("normalizations") {
  const Tensor x = f32({1, 2, 2}, {1, 3, 10, 20});
  const Tensor scale = f32({2}, {1, 2});
  const Tensor shift = f32({2}, {0, 100});
  CHECK(result("InstanceNormalization<epsilon = 0.0>", {x, scale, shift}) ==
        f32({1, 2, 2}, {-1, 1, 98, 102}));
  const std::vector<Tensor> layer = results("LayerNormalization<epsilon = 0.0>", {x, scale}, 3);
  CHECK(layer[0] == f32({1, 2, 2}, {-1, 2, -1, 2}));
  CHECK(layer[1] == f32({1, 2, 1}, {2, 15}));
  CHECK(layer[2] == f32({1, 2, 1}, {1, 0.2}));
  const std::vector batch{x, scale, shift, f32({2}, {1, 10}), f32({2}, {3, 15})};
  CHECK(result("BatchNormalization<epsilon = 1.0>", batch) == f32({1, 2, 2}, {0, 1, 100, 105}));
  CHECK_THROWS_WITH(results("BatchNormalization", batch, 5, 9),
                    "opfit does not compute output 1 of BatchNormalization");
  CHECK(result("LRN<size = 2, alpha = 2.0, beta = 0.5, bias = 0.0>", {f32({1, 2, 1}, {3, 4})}) ==
        Near{f32({1, 2, 1}, {0.6, 1})});
}

}  // namespace
}  // namespace opfit
