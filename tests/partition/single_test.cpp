#include "partition/single.h"

#include <random>

#include "partition/price.h"
#include "support/analysed.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

// Products of several weights, light layers, and Sin, which no chip here has.
std::string random_products(std::mt19937& engine) {
  constexpr std::size_t kTensors = 10;
  std::string nodes;
  for (const int depth : {1, 2, 5}) {
    nodes += ones(fmt::format("u{}", depth), "float", fmt::format("2,{}", depth)) +
             ones(fmt::format("v{}", depth), "float", fmt::format("{},2", depth));
  }
  for (std::size_t at = 1; at < kTensors; ++at) {
    const auto earlier = [&] { return at - 1 - (engine() % std::min<std::size_t>(at, 3)); };
    const std::size_t first = earlier();
    const std::size_t second = earlier();
    constexpr auto kSteps = std::to_array<std::string_view>(
        {"t{0} = Sin(t{1})", "t{0} = Sin(t{1})", "t{0} = Add(t{1}, t{2})", "t{0} = Add(t{1}, t{2})",
         "t{0} = Relu(t{1})", "n{0} = MatMul(t{1}, u{3})  t{0} = MatMul(n{0}, v{3})"});
    const std::string_view step = kSteps[engine() % kSteps.size()];
    nodes += fmt::format(fmt::runtime(step), at, first, second, std::array{1, 2, 5}[engine() % 3]) +
             "\n";
  }
  return fmt::format("(float[1,2] t0) => (t{}, t{}) {{ {} }}", kTensors - 1, kTensors - 2, nodes);
}

Target chip_without_sin(std::string_view more = "") {
  return parse_target(
      fmt::format("schema: 1\nname: chip\nops: {{'MatMul, Add, Abs': alone, Relu: fused}}\n"
                  "patterns: {{p: '(MatMul | Add) -> Relu'}}\n{}",
                  more),
      "chip.yaml");
}

struct Narrowed : Analysed {
  Narrowed(std::string_view text, Target chip)
      : Analysed(text),
        target(std::move(chip)),
        verdicts(judge(layers, target)),
        vendor(place(layers, target, verdicts)),
        single(place_single(layers, target, verdicts, vendor)) {}

  std::pair<double, std::size_t> worth(const Plan& plan) const {
    const Price total = price(layers, plan, DType::kUnknown);
    return {total.target_macs, total.target_layers};
  }

  // Over every choice of the vendor's layers that keeps fusions whole, as the rules settle it.
  std::pair<double, std::size_t> best_worth() const {
    std::vector<LayerId> units;
    for (LayerId id = 0; id < layers.size(); ++id) {
      if (vendor.plan.is_on_target(id) && verdicts.fusions.members_with(id).back() == id)
        units.push_back(id);
    }
    std::pair<double, std::size_t> best;
    for (unsigned choice = 0; choice < 1U << units.size(); ++choice) {
      std::vector<bool> wanted(layers.size());
      for (std::size_t at = 0; at < units.size(); ++at) {
        for (const LayerId id : verdicts.fusions.members_with(units[at]))
          wanted[id] = (choice >> at & 1) != 0;
      }
      const Plan plan = place(layers, target, verdicts, {.wanted = wanted}).plan;
      if (plan.count(true) == 1) best = std::max(best, worth(plan));
    }
    return best;
  }

  void check_is_a_part_of_the_vendors() const {
    CHECK(single.plan.count(true) <= 1);
    for (LayerId id = 0; id < layers.size(); ++id) {
      const bool is_told = single.demotions.contains(id) &&
                           single.demotions.at(id)[0].rule->id == "placement.single";
      CHECK(vendor.plan.is_on_target(id) == (single.plan.is_on_target(id) || is_told));
    }
  }

  Target target;
  Verdicts verdicts;
  Placement vendor;
  Placement single;
};

}  // namespace

TEST_CASE("the single subgraph has the most compute that any has, and then the most layers") {
  int split = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 engine(seed);
    const std::string text = random_products(engine);
    INFO(text);
    const Narrowed model(text, chip_without_sin());
    if (model.vendor.plan.count(true) < 2) continue;
    ++split;
    model.check_is_a_part_of_the_vendors();
    CHECK(model.worth(model.single.plan) == model.best_worth());
  }
  CHECK(split > 25);
}

TEST_CASE("it stays single under rules that take layers out of it") {
  const Target chip = chip_without_sin(
      "rules: {fed: {ops: [Add], check: any(inputs.from_target)}}\n"
      "partition: {size: {check: len(layers) >= 2}}");
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 engine(seed);
    const std::string text = random_products(engine);
    INFO(text);
    const Narrowed model(text, chip);
    model.check_is_a_part_of_the_vendors();
    CHECK((model.single.plan.count(true) == 1) == (model.vendor.plan.count(true) > 0));
  }
}

TEST_CASE("it takes layers from several of the vendor's subgraphs, and says what parts the rest") {
  const Narrowed model("(float[1,2] x) => (y, side) {" + ones("w", "float", "2,2") +
                           "side = MatMul(x, w)  a = Abs(x)  s = Sin(a)  y = MatMul(s, w) }",
                       chip_without_sin());
  REQUIRE(model.vendor.plan.piece_of(model.layer("side")) !=
          model.vendor.plan.piece_of(model.layer("y")));
  CHECK(model.single.plan.is_on_target(model.layer("side")));
  CHECK(model.single.plan.is_on_target(model.layer("y")));
  CHECK(model.single.demotions.at(model.layer("a"))[0].shortfall.seen ==
        describe(model.layers.node(model.layer("s"))) + " lies between them");
}

TEST_CASE("layers that it moves are no lack of support") {
  const Narrowed model(
      "(float[2] x) => (y) { a = Abs(x)  s = Sin(a)  y = Abs(s) }",
      chip_without_sin("partition: {p: {check: target_share > 0.5, effect: error}}"));
  CHECK(model.single.plan.count(true) == 1);
  CHECK(model.single.findings.empty());
}

}  // namespace opfit
