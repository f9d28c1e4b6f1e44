#include "support/assessed.h"
#include "support/timed.h"

namespace opfit {
namespace {

// On the CPU a layer takes 2 ms, and an Exp 500.
Target chip(std::string_view more = "") {
  return chip_with_cpu(
      fmt::format(
          "ops: {{'Abs, Add, Concat, NonZero': alone, Relu: fused}}\npatterns: {{p: Abs -> Relu}}\n"
          "time: {{launch: 10, transfer: 3, layers: {{any: {{compute: 1}}}}}}\n{}",
          more),
      "time: {layers: {any: {compute: 2}, slow: {ops: [Exp], compute: 500}, abs: {ops: [Abs], "
      "compute: 100}}}");
}

}  // namespace

TEST_CASE("causes rank by the time that they cost, not by their layers or subgraphs") {
  const Assessed model(
      "(float[2] x) => (y) { a = Abs(x)  b = Erf(a)  c = Abs(b)  d = Erf(c)  e = Abs(d)  y = "
      "Exp(e) }",
      chip());
  const std::vector<Cause>& causes = model.assessment.causes;
  REQUIRE(causes.size() == 2);
  CHECK(causes[0].layers == std::vector{model.layer("y")});
  CHECK(causes[0].gain->subgraphs == 1);
  CHECK(causes[0].gain->ms == 499);
  CHECK(causes[1].gain->subgraphs == 4);
  CHECK(causes[1].gain->ms == 2 * (1 + 10 + (2 * 3)));
}

TEST_CASE("a gain is what the model would save if the cause were really gone") {
  const std::string text =
      "(float[2] x) => (y) { a = Abs(x)  b = Erf(a)  c = Concat<axis = 0>(b)  y = Abs(c) }";
  const std::string rule = "rules: {fed: {ops: [Concat], check: input.from_target}}";
  const Assessed before(text, chip(rule));
  const Assessed after(std::string(text).replace(text.find("Erf"), 3, "Abs"), chip(rule));
  REQUIRE(before.assessment.causes.size() == 1);
  CHECK(before.assessment.causes[0].followers == std::vector{before.layer("c")});
  CHECK(before.assessment.causes[0].gain->ms ==
        *before.assessment.estimated_ms() - *after.assessment.estimated_ms());
}

TEST_CASE("causes that only pay together are one, and one that pays alone stays apart") {
  const auto beside_erf = [](std::string_view op) {
    return fmt::format(
        "(float[2] x) => (y) {{ a = Abs(x)  b = Erf(a)  c = {}(a)  d = Abs(b)  e = Abs(c)  "
        "f = Add(d, e)  g = Abs(f)  y = Abs(g) }}",
        op);
  };
  const Assessed joint(
      beside_erf("Sin"),
      chip_with_cpu("ops: [Abs, Add]\ntime: {launch: 100, layers: {any: {compute: 1}}}",
                    "time: {layers: {any: {compute: 2}}}"));
  REQUIRE(joint.assessment.causes.size() == 1);
  CHECK(joint.assessment.causes[0].broken[0].ops == std::vector<std::string>{"Erf", "Sin"});
  CHECK(joint.assessment.causes[0].gain->subgraphs == 2);
  CHECK(joint.assessment.causes[0].gain->ms == 102);
  CHECK(Assessed(beside_erf("Exp"), chip()).assessment.causes.size() == 2);
}

TEST_CASE("a gain may be a loss, but not under the fastest placement") {
  const Analysed model("(float[2] x) => (y) { y = Erf(x) }");
  const Target target = chip();
  CHECK(assess("m", model.layers, target).causes[0].gain->ms == 2 - (1 + 10 + 6));
  CHECK(assess("m", model.layers, target, Strategy::kFastest).causes[0].gain->ms == 0);
}

TEST_CASE("a gain counts the layers whose time it does not know") {
  const Assessed model("(float[2] x) => (y) { a = Abs(x)  n = NonZero(a)  y = Neg(n) }", chip());
  CHECK(model.assessment.causes[0].gain->untimed_layers == 1);
}

TEST_CASE("there is a warning only where the fallback alone is faster") {
  const auto warns = [](std::string_view nodes) {
    const Assessed model(fmt::format("(float[2] x) => (y) {{ {} }}", nodes), chip());
    return model.findings() == "perf.fallback-faster";
  };
  CHECK(warns("y = Add(x, x)"));
  CHECK_FALSE(warns("y = Abs(x)"));
  CHECK_FALSE(warns("y = Erf(x)"));
}

TEST_CASE("every built-in target times a recurrent layer that gives only its last state") {
  const Analysed model("(float[5,1,4] x) => (y) {" + ones("w", "float", "1,8,4") +
                       ones("r", "float", "1,8,2") + R"("", y = LSTM<hidden_size = 2>(x, w, r) })");
  for (const Target& target : load_targets({"all"})) {
    INFO(target.name);
    CHECK(assess("m", model.layers, target).costs.on_target[0].ms() > 0);
  }
}

TEST_CASE("the estimate stands for the model unless what it leaves out could outweigh it") {
  const auto estimated = [](const std::string& text) {
    return Assessed(text, chip()).assessment.estimated_ms();
  };
  CHECK(estimated("(float[2] x) => (y) { a = Abs(x)  y = NonZero(a) }") == 1 + 10 + 3);
  CHECK_FALSE(estimated("(float[n] x, float[2] z) => (y, w) { y = Abs(x)  w = Abs(z) }"));
  CHECK_FALSE(estimated(
      "(float[2] x) => (y) { a = Abs(x)  n = NonZero(a)  t = Transpose(n)  y = MatMul(t, n) }"));
  CHECK_FALSE(estimated(R"((float[2] x, int64 n) => (y) { a = Abs(x)  y = Loop(n, "", a)<body = b
    (int64 i, bool c, float[2] s) => (bool d, float[2] t) { d = Identity(c)  t = Sin(s) }> })"));
  CHECK_FALSE(
      Assessed("(float[2] x) => (y) { y = Abs(x) }", spec("ops: [Abs]")).assessment.estimated_ms());
}

}  // namespace opfit
