#include "executor/models.h"

namespace opfit {
namespace {

Tensor flag(bool value) { return bools({}, {value}); }

TEST_CASE("a branch reads values from every graph around it") {
  const Graph graph = graph_of(R"(
    g (bool outer, bool inner, float x) => (float y) <float ten = {10}> {
      doubled = Add(x, x)
      y = If(outer) <
        then_branch = a () => (float z) {
          z = If(inner) <then_branch = b () => (float p) { p = Mul(doubled, ten) },
                         else_branch = c () => (float q) { q = Sub(x, ten) }>
        },
        else_branch = d () => (float r) { r = Neg(doubled) }>
    })");
  CHECK(outputs_of(graph, {flag(true), flag(true), real(3)})[0] == real(60));
  CHECK(outputs_of(graph, {flag(true), flag(false), real(3)})[0] == real(-7));
  CHECK(outputs_of(graph, {flag(false), flag(true), real(3)})[0] == real(-6));
}

Graph with_else_branch(std::string_view node) {
  return graph_of(fmt::format(R"(
    g (bool c, float[N] x, float[M] other) => (float[N] y) {{
      [choice] y = If(c) <then_branch = a () => (float[N] p) {{ p = Neg(x) }},
                          else_branch = b () => (float[N] q) {{ [inner] q = {} }}>
    }})",
                              node));
}

TEST_CASE("an invalid branch fails only when it is taken") {
  const Graph graph = with_else_branch("Add(x, other)");
  const std::vector inputs{flag(true), f32({2}, {1, 2}), counting({3})};
  const Executor executor(graph, inputs);
  CHECK(executor.run(inputs)[0] == f32({2}, {-1, -2}));
  const std::string failure =
      failure_of([&] { executor.run({flag(false), inputs[1], inputs[2]}); });
  CHECK(failure.starts_with("node 0 'choice' (If): "));
  CHECK(failure.find("'inner' (Add): the node is not valid") != std::string::npos);
}

TEST_CASE("a missing kernel in a branch is refused at once") {
  CHECK(refusal_of(with_else_branch("other.Mystery(x)"), {flag(true), counting({2}), counting({2})})
            .ends_with("'inner' (Mystery): opfit has no kernel for other.Mystery"));
}

TEST_CASE("a loop ends at its count or its condition, and collects each trip's result") {
  const Graph graph = graph_of(R"(
    g (int64 most, bool start, float x, float limit) => (float last, int64[K] trips) {
      last, trips = Loop(most, start, x) <
        body = b (int64 trip, bool go, float value) => (bool more, float next, int64 seen) {
          next = Add(value, value)
          more = Less(next, limit)
          seen = Identity(trip)
        }>
    })");
  const auto run = [&](std::int64_t most, bool start) {
    return outputs_of(graph, {i64({}, {most}), flag(start), real(1), real(5)});
  };
  CHECK(run(2, true) == std::vector{real(4), ints({0, 1})});
  CHECK(run(9, true) == std::vector{real(8), ints({0, 1, 2})});
  CHECK(run(9, false) == std::vector{real(1), ints({})});
}

TEST_CASE("a loop's state may grow") {
  const Graph graph = graph_of(R"(
    g (int64 most, int64[1] x) => (int64[K] y) {
      y = Loop(most, "", x) <
        body = b (int64 trip, bool go, int64[N] sizes) => (bool more, int64[M] longer) {
          more = Identity(go)
          size = Shape(sizes)
          longer = Concat<axis = 0>(sizes, size)
        }>
    })");
  CHECK(outputs_of(graph, {i64({}, {3}), ints({0})})[0] == ints({0, 1, 2, 3}));
}

TEST_CASE("Scan follows its axes and directions") {
  const Graph graph = graph_of(R"(
    g (float[2] start, float[2, 3] x) => (float[2] total, float[2, 3] sums) {
      total, sums = Scan(start, x) <
        num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1],
        scan_output_axes = [-1], scan_output_directions = [1],
        body = b (float[2] sum, float[2] column) => (float[2] next, float[2] seen) {
          next = Add(sum, column)
          seen = Identity(next)
        }>
    })");
  CHECK(outputs_of(graph, {f32({2}, {0, 100}), counting({2, 3})}) ==
        std::vector{f32({2}, {3, 112}), f32({2, 3}, {3, 3, 2, 112, 109, 105})});
}

TEST_CASE("Scan at opset 8 runs each row for its own length") {
  const Graph graph = parse_model(R"(
    <ir_version: 3, opset_import: ["" : 8]>
    g (int64[2] lengths, float[2, 1] start, float[2, 3, 1] x) => (float[2, 1] y, float[2, 3, 1] all) {
      y, all = Scan<num_scan_inputs = 1, directions = [1], body = step (float[1] sum, float[1] next)
          => (float[1] more, float[1] copy) {
        more = Add(sum, next)
        copy = Identity(more)
      }>(lengths, start, x)
    })");
  CHECK(outputs_of(graph, {ints({3, 2}), f32({2, 1}, {0, 10}), counting({2, 3, 1})}) ==
        std::vector{f32({2, 1}, {3, 17}), f32({2, 3, 1}, {2, 3, 3, 14, 17, 0})});
}

TEST_CASE("a function runs through its body, on constants too") {
  const Graph graph = graph_of(R"(
    g (float[2] x) => (float[2] y) <float[2] w = {1, 3}> {
      of_x = MeanVarianceNormalization<axes = [0]>(x)
      of_w = MeanVarianceNormalization<axes = [0]>(w)
      y = Sub(of_x, of_w)
    })");
  CHECK(outputs_of(graph, {f32({2}, {6, 2})})[0] == Near{f32({2}, {2, -2})});
}

TEST_CASE("a constant sequence stays a sequence") {
  const Graph graph = graph_of(R"(
    g (int64 at) => (float[N] y) <float[1] a = {1}, float[2] b = {2, 3}> {
      both = SequenceConstruct(a, b)
      y = SequenceAt(both, at)
    })");
  CHECK(outputs_of(graph, {i64({}, {-1})})[0] == f32({2}, {2, 3}));
}

TEST_CASE("a type without arithmetic is refused before anything runs, in a branch too") {
  const Graph graph = graph_of(R"(
    g (bool c, float x) => (float y) {
      [if] y = If<then_branch = t () => (float same) { same = Identity(x) },
                  else_branch = e () => (float back) {
                    [narrow] small = Cast<to = 17>(x)
                    back = Cast<to = 1>(small)
                  }>(c)
    })");
  CHECK(refusal_of(graph, {bools({}, {true}), real(1)}) ==
        "node 0 'if' (If): node 0 'narrow' (Cast): opfit has no kernel for Cast on float8e4m3fn "
        "tensors");
}

}  // namespace
}  // namespace opfit
