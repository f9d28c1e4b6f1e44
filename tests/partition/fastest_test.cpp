#include "partition/time/fastest.h"

#include <random>

#include "partition/time/estimate.h"
#include "support/analysed.h"
#include "support/timed.h"

namespace opfit {
namespace {

constexpr double kRounding = 1e-9;

// Tensors of several sizes, shared by several readers, some of them outputs.
std::string random_sized_graph(std::mt19937& engine) {
  const std::vector<std::string> ops{"Abs", "Neg", "Relu", "Sin",   "Exp",
                                     "Add", "Add", "Mul",  "Concat"};
  constexpr std::size_t kTensors = 11;
  std::vector<std::size_t> rows{1, 2};
  std::string nodes;
  while (rows.size() < kTensors) {
    const auto earlier = [&] {
      return rows.size() - 1 - (engine() % std::min<std::size_t>(rows.size(), 4));
    };
    const std::string& op = ops[engine() % ops.size()];
    const std::size_t first = earlier();
    std::size_t second = earlier();
    if (op != "Concat" && rows[second] != rows[first] && rows[second] != 1) second = first;
    const bool is_binary = op == "Add" || op == "Mul" || op == "Concat";
    nodes += fmt::format("t{} = {}{}(t{}{})\n", rows.size(), op, op == "Concat" ? "<axis = 0>" : "",
                         first, is_binary ? fmt::format(", t{}", second) : "");
    rows.push_back(rows[first] + (op == "Concat" ? rows[second] : 0));
  }
  const std::size_t other_output = 2 + (engine() % (kTensors - 4));
  return fmt::format("(float[1,4] t0, float[2,4] t1) => (t{}, t{}, t{}) {{ {} }}", kTensors - 1,
                     kTensors - 2, other_output, nodes);
}

std::string random_times(std::mt19937& engine, unsigned most) {
  std::string text = "  layers:\n";
  for (const char* op : {"Abs", "Neg", "Relu", "Sin", "Exp", "Add", "Mul", "Concat"})
    text += fmt::format("    {0}: {{ops: [{0}], compute: {1} * output.elements}}\n", op,
                        engine() % most);
  return text;
}

Target random_chip(std::mt19937& engine, bool has_launches_and_rules) {
  std::string chip =
      "ops: {'Abs, Neg, Exp, Add, Mul, Concat': alone, Relu: fused}\npatterns: {p: Add -> Relu}\n";
  if (has_launches_and_rules) {
    chip +=
        "rules: {fed: {ops: [Concat], check: any(inputs.from_target)}}\n"
        "partition: {size: {check: len(layers) >= 2}}\n";
  }
  const unsigned launch = has_launches_and_rules ? engine() % 80 : 0;
  const unsigned transfer = engine() % 8;
  chip += fmt::format("time:\n  run: {}\n  launch: {}\n  transfer: {} * bytes / 4\n", launch / 4,
                      launch, transfer);
  chip += random_times(engine, 8);
  return chip_with_cpu(chip,
                       fmt::format("time:\n  launch: {}\n", launch / 8) + random_times(engine, 20));
}

struct Searched : Analysed {
  Searched(std::string_view text, Target chip)
      : Analysed(text),
        target(std::move(chip)),
        verdicts(judge(layers, target)),
        costs(costs_of(layers, target, verdicts)),
        vendor(place(layers, target, verdicts)),
        fastest(place_fastest(layers, target, verdicts, costs, vendor)) {}

  double ms() const { return estimate(costs, fastest.plan).total_ms(); }
  double vendor_ms() const { return estimate(costs, vendor.plan).total_ms(); }
  double bound() const { return lower_bound_ms(verdicts, costs, vendor.plan); }
  std::size_t moved() const { return fastest.demotions.size() - vendor.demotions.size(); }
  bool keeps(std::string_view name) const { return fastest.plan.is_on_target(layer(name)); }

  // Over every choice of layers that keeps fusions whole, as the rules settle it.
  double least_ms() const {
    double least = std::numeric_limits<double>::infinity();
    for (unsigned choice = 0; choice < 1U << layers.size(); ++choice) {
      std::vector<bool> wanted(layers.size());
      for (LayerId id = 0; id < layers.size(); ++id) {
        const query::Fusion* fusion = verdicts.fusions.of(id);
        wanted[id] = (choice >> (fusion != nullptr ? fusion->members[0] : id) & 1) != 0;
      }
      least = std::min(
          least,
          estimate(costs, place(layers, target, verdicts, {.wanted = wanted}).plan).total_ms());
    }
    return least;
  }

  Target target;
  Verdicts verdicts;
  Costs costs;
  Placement vendor;
  Placement fastest;
};

void check_reasons(const Searched& model) {
  const Placement& placement = model.fastest;
  std::size_t moved = 0;
  for (LayerId id = 0; id < model.layers.size(); ++id) {
    const bool is_moved = model.vendor.plan.is_on_target(id) && !placement.plan.is_on_target(id);
    const bool is_told = placement.demotions.contains(id) &&
                         placement.demotions.at(id)[0].rule->id == "placement.fastest";
    CHECK(is_moved == is_told);
    moved += is_moved ? 1 : 0;
  }
  CHECK(model.moved() == moved);
}

// Exp gains 100 ms on the chip and Abs 1 ms; Sin is refused.
Target lopsided_chip(std::string_view times, std::string_view more = "") {
  return chip_with_cpu(
      fmt::format(
          "ops: [Exp, Abs, NonZero, Cast]\n{}\ntime: {{{}, layers: {{any: {{compute: 1}}}}}}", more,
          times),
      "time: {layers: {any: {compute: 2}, slow: {ops: [Exp], compute: 101}}}");
}

}  // namespace

TEST_CASE("without launches and neighbour rules, the fastest placement is the best of all") {
  std::mt19937 engine(5);
  int partial = 0;
  for (int round = 0; round < 120; ++round) {
    const std::string text = random_sized_graph(engine);
    INFO(text);
    const Searched model(text, random_chip(engine, false));
    CHECK(model.ms() == doctest::Approx(model.least_ms()));
    CHECK(model.bound() == doctest::Approx(model.ms()));
    check_reasons(model);
    partial += model.moved() > 0 && model.fastest.plan.count(true) > 0 ? 1 : 0;
  }
  CHECK(partial >= 20);
}

TEST_CASE("with them, the best of all lies between the lower bound and the fastest placement") {
  std::mt19937 engine(6);
  constexpr int kRounds = 120;
  int optimal = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::string text = random_sized_graph(engine);
    INFO(text);
    const Searched model(text, random_chip(engine, true));
    const double least = model.least_ms();
    CHECK(model.bound() <= least + kRounding);
    CHECK(least <= model.ms() + kRounding);
    CHECK(model.ms() <= model.vendor_ms());
    CHECK(model.ms() <= fallback_alone_ms(model.costs, model.vendor.plan).value_or(0) + kRounding);
    check_reasons(model);
    optimal += model.ms() <= least + kRounding ? 1 : 0;
  }
  CHECK(optimal >= kRounds * 8 / 10);
}

TEST_CASE("a piece that gains less than its launch is dropped, and the others stay") {
  const Searched model("(float[2] x) => (y) { a = Exp(x)  b = Sin(a)  y = Abs(b) }",
                       lopsided_chip("launch: 10"));
  CHECK(model.keeps("a"));
  CHECK_FALSE(model.keeps("y"));
  CHECK(model.vendor_ms() == 24);
  CHECK(model.ms() == 15);
  CHECK(model.bound() == 14);
}

TEST_CASE("of placements that take as long, the one in fewer pieces is chosen") {
  const Searched model("(float[2] x) => (y) { a = Abs(x)  b = Sin(a)  y = Abs(b) }",
                       lopsided_chip("launch: 1"));
  CHECK(model.fastest.plan.pieces().size() == 1);
  CHECK(model.ms() == model.vendor_ms());
}

TEST_CASE("a tensor with several readers across the boundary is paid for once") {
  const Searched model("(float[2] x) => (p, q, r) { p = Exp(x)  q = Exp(x)  r = Exp(x) }",
                       lopsided_chip("transfer: 70"));
  CHECK(model.moved() == 0);
  CHECK(model.ms() == 3 + (4 * 70));
}

TEST_CASE("a layer of unknown size is not moved for free") {
  const Searched model("(float[2] x) => (y) { a = Abs(x)  n = NonZero(a)  y = Cast<to = 1>(n) }",
                       lopsided_chip("launch: 1000"));
  CHECK(model.keeps("n"));
  CHECK(model.keeps("y"));
  CHECK_FALSE(fallback_alone_ms(model.costs, model.vendor.plan));
}

TEST_CASE("a placement that the vendor's tools would fail on is not chosen") {
  const Searched model(
      "(float[2] x) => (y) { a = Exp(x)  b = Sin(a)  y = Abs(b) }",
      lopsided_chip("launch: 10",
                    "partition: {most: {check: target_share >= 0.5, effect: error}}"));
  CHECK(model.moved() == 0);
}

}  // namespace opfit
