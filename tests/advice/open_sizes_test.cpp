#include "support/assessed.h"

namespace opfit {
namespace {

constexpr std::string_view kHalfOpen =
    "(float[batch,8] x, float[1,8] prompt) => (y) {"
    " shift = Tanh(prompt)  a = Abs(x)  sum = Add(a, shift)  y = Relu(sum) }";

Target static_chip(std::string_view more) {
  return spec(
      fmt::format("ops: {{'Tanh, Abs, Add': alone, Relu: fused}}\npatterns: {{p: Add -> Relu}}\n"
                  "rules: {{sized: {{ops: [Abs, Add], check: known(output.shape)}}}}\n{}",
                  more));
}

}  // namespace

TEST_CASE("a partition rule that only open sizes break makes no finding") {
  for (const char* check : {"target_share >= 0.5", "subgraphs == 1", "len(layers) > 1"}) {
    INFO(check);
    const Target chip =
        static_chip(fmt::format("partition: {{p: {{check: {}, effect: error}}}}", check));
    CHECK(Assessed(kHalfOpen, chip).findings() == "shape.dynamic@a");
  }
}

TEST_CASE("one that any size breaks still does") {
  CHECK(Assessed(kHalfOpen, static_chip("partition: {p: {check: len(layers) > 4, effect: error}}"))
            .assessment.fails());
}

TEST_CASE("what only follows a layer that waits for sizes is no cause, and no error") {
  const Assessed model(kHalfOpen,
                       static_chip("refusal: error\npartition: {p: {check: len(layers) > 1}}"));
  CHECK(model.reasons("shift") == "p<");
  CHECK(model.reasons("y") == "op.unfused<");
  CHECK(model.assessment.causes.size() == 1);
  CHECK_FALSE(model.assessment.fails());
}

}  // namespace opfit
