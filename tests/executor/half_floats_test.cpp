#include "executor/layer_run.h"
#include "executor/models.h"
#include "support/analysed.h"

namespace opfit {
namespace {

Tensor halves(const std::vector<float>& values) {
  return ops::cast(f32({1, 1, 1, std::ssize(values)}, values), DType::kFloat16);
}

// The squares of x pass 65504.
std::string with_squares(std::string_view nodes) {
  return model_text(
      fmt::format("(float16[1,1,1,2] x, bool c) => (y) {{ s = Mul(x, x)  {} }}", nodes));
}

std::vector<Tensor> large_inputs() { return {halves({600, -800}), bools({}, {true})}; }

Tensor after_squaring(std::string_view nodes) {
  return outputs_of(parse_model(with_squares(nodes)), large_inputs())[0];
}

}  // namespace

TEST_CASE("float16 stays in float32 from step to step") {
  CHECK(after_squaring("y = Sqrt(s)") == halves({600, 800}));
  CHECK(after_squaring("t = ReduceSum(s)  n = Sqrt(t)  y = Div(x, n)") == halves({0.6F, -0.8F}));
  CHECK(after_squaring(
            "j = Concat<axis = 3>(x, s)  t = Transpose(j)  m = ReduceMax(t)  y = Sqrt(m)") ==
        halves({800}));
  CHECK(after_squaring(
            "p = MaxPool<kernel_shape = [1, 2]>(s)  m = Conv(p, p)  r = Sqrt(m)  y = Div(s, r)") ==
        halves({0.5625, 1}));
  CHECK(after_squaring("f = Constant<value_float = 400.0>()  k = Cast<to = 10>(f)  kk = Mul(k, k)  "
                       "y = Div(s, kk)") == halves({2.25, 4}));
}

TEST_CASE("float16 is rounded where the model casts it, and where it leaves its graph") {
  const Tensor overflowed = halves({INFINITY, INFINITY});
  CHECK(after_squaring("y = Identity(s)") == overflowed);
  CHECK(after_squaring("h = Cast<to = 10>(s)  y = Sqrt(h)") == overflowed);
  CHECK(after_squaring("q = SequenceConstruct(s)  y = ConcatFromSequence<axis = 0>(q)") ==
        overflowed);
  CHECK(after_squaring("y = If<then_branch = t () => (a) { a = Sqrt(s) }, else_branch = e () => "
                       "(b) { b = Neg(x) }>(c)") == overflowed);
}

TEST_CASE("a run by layers rounds each result, as a device that computes in float16 would") {
  const Analysed model(parse_model(with_squares("y = Sqrt(s)")), {});
  LayerRun run(model.layers, large_inputs(), 1);
  run.step();
  CHECK(run.value(model.graph.find_value("s")) == halves({INFINITY, INFINITY}));
}

}  // namespace opfit
