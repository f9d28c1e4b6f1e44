#include "executor/models.h"

namespace opfit {
namespace {

TEST_CASE("an output may be read again, be an input or be a constant, run after run") {
  const Graph graph = graph_of(R"(
    g (float[N] x) => (float[N] a, float[N] b, float[N] x, int64[1] n) <float two = {2}> {
      a = Mul(x, two)
      b = Add(a, x)
      n = Shape(b)
    })");
  const Executor executor(graph, {counting({2})});
  CHECK(executor.run({f32({2}, {1, 2})}) ==
        std::vector{f32({2}, {2, 4}), f32({2}, {3, 6}), f32({2}, {1, 2}), ints({2})});
  CHECK(executor.run({f32({2}, {5, 0})})[1] == f32({2}, {15, 0}));
  CHECK(failure_of([&] { executor.run({counting({3})}); }) ==
        "input 0 ('x') is float32[3], but the model expects float32[2]");
}

TEST_CASE("outputs that the caller keeps outlast later runs, and freed ones are used again") {
  const Graph graph = graph_of(R"(
    g (float[4] x) => (float[2,2] y) <int64[2] shape = {2, 2}> {
      a = Add(x, x)
      y = Reshape(a, shape)
    })");
  const Executor executor(graph, {counting({4})});
  const auto run = [&](float x) { return executor.run({f32({4}, {x, x, x, x})})[0]; };
  std::vector kept{run(1), run(2), run(3), run(4)};
  for (std::size_t at = 0; at < kept.size(); ++at)
    CHECK(kept[at].values<float>()[3] == 2 * (at + 1));
  const std::byte* first = kept[0].bytes().data();
  kept.clear();
  CHECK(run(5).bytes().data() == first);
}

TEST_CASE("a shape may depend on the data") {
  const Graph graph = graph_of(R"(
    g (float[4] x) => (int64[2] y) {
      found = NonZero(x)
      y = Shape(found)
    })");
  CHECK(outputs_of(graph, {f32({4}, {0, 7, 7, 7})})[0] == ints({1, 3}));
}

TEST_CASE("wrong inputs are told what the model expects") {
  const Graph graph = graph_of("g (float[N, 3] x) => (float[N, 3] y) { y = Relu(x) }");
  CHECK(refusal_of(graph, {}) == "the model takes 1 input, but got 0");
  CHECK(refusal_of(graph, {i32({1, 3}, {1, 2, 3})}) ==
        "input 0 ('x') is int32[1, 3], but the model expects float32[N, 3]");
  CHECK(refusal_of(graph, {counting({3})}) ==
        "input 0 ('x') is float32[3], but the model expects float32[N, 3]");
  CHECK(refusal_of(graph, {counting({1, 4})}) ==
        "input 0 ('x') is float32[1, 4], but the model expects float32[N, 3]");
}

TEST_CASE("an operator without a kernel is refused by name, unless nothing needs it") {
  const auto with_output = [](std::string_view output) {
    return graph_of(fmt::format(R"(
      g (float[1, 1] x) => (float {}) <uint8[1] w = {{2}}> {{
        [mystery] unknown = other.Mystery(x)
        [image] constant = ImageDecoder(w)
        folded = CastLike(constant, x)
        sound = Relu(x)
      }})",
                                output));
  };
  const std::vector inputs{counting({1, 1})};
  CHECK(refusal_of(with_output("unknown"), inputs) ==
        "node 0 'mystery' (Mystery): opfit has no kernel for other.Mystery");
  CHECK(refusal_of(with_output("folded"), inputs) ==
        "node 1 'image' (ImageDecoder): opfit has no kernel for ImageDecoder at opset 21");
  CHECK(outputs_of(with_output("sound"), inputs) == inputs);
}

TEST_CASE("an invalid node is refused before anything runs") {
  const Graph graph =
      graph_of("g (float[N] a, float[M] b) => (float[N] y) { [sum] y = Add(a, b) }");
  CHECK(refusal_of(graph, {counting({2}), counting({3})})
            .starts_with("node 0 'sum' (Add): the node is not valid: "));
}

TEST_CASE("an error at run time names its node") {
  const Graph graph =
      graph_of("g (float[2] x, int64[1] at) => (float[1] y) { [pick] y = Gather(x, at) }");
  const Executor executor(graph, {counting({2}), ints({0})});
  CHECK(failure_of([&] { executor.run({counting({2}), ints({5})}); }) ==
        "node 0 'pick' (Gather): index 5 is out of range for an extent of 2");
}

}  // namespace
}  // namespace opfit
