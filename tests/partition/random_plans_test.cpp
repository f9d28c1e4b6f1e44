// Whatever the graph and whatever the spec, a plan is acyclic, complete and computes the model.
#include <fmt/ranges.h>

#include <map>
#include <random>
#include <ranges>

#include "partition/pieces/runner.h"
#include "partition/pieces/write_pieces.h"
#include "partition/single.h"
#include "partition/time/fastest.h"
#include "support/analysed.h"
#include "support/timed.h"

namespace opfit {
namespace {

using Texts = std::vector<std::string>;

// Each makes the tensor {t} from {a} and {b}, all of one shape. Their arithmetic on small integers
// is exact, in floats as in integers, so results can be compared for equality.
constexpr auto kBlocks = std::to_array<std::string_view>({
    "{t} = Abs({a})",
    "{t} = Neg({a})",
    "{t} = Relu({a})",
    "{t} = Add({a}, {b})",
    "{t} = Max({a}, {b})",
    "{t} = Mul({a}, half)",
    "{t} = Conv({a}, w)",
    "{t}c = Conv({a}, w); {t} = Relu({t}c)",
    "{t}r = Relu({a}); {t} = Add({t}r, {a})",
    "{t} = MaxPool<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>({a})",
    "{t}c = Concat<axis = 1>({a}, {b}); {t}l, {t}r = Split<axis = 1>({t}c); {t} = Sub({t}l, {t}r)",
    "{t}s = Shape({b}); {t}f = Flatten({a}); {t} = Reshape({t}f, {t}s)",
    "{t}q = QuantizeLinear({a}, half, zero); {t} = DequantizeLinear({t}q, half, zero)",
    "{t}w = DequantizeLinear(wq, half, zero); {t}c = Conv({a}, {t}w);"
    "{t}q = QuantizeLinear({t}c, half, zero); {t} = DequantizeLinear({t}q, half, zero)",
    "{t} = If<then_branch = p () => ({t}p) {{ {t}p = Neg({a}) }},"
    "         else_branch = q () => ({t}q) {{ {t}q = Add({a}, {b}) }}>(flag)",
});

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  void shuffle(Texts& texts) { std::ranges::shuffle(texts, engine_); }

  // A YAML map of about half the entries.
  std::string some_of(Texts entries) {
    std::erase_if(entries, [&](const std::string&) { return below(2) == 0; });
    shuffle(entries);
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }

 private:
  std::mt19937 engine_;
};

// With shared tensors, constant and dead branches, unsorted nodes, and outputs from anywhere.
std::string random_blocks(Dice& dice) {
  const std::size_t tensors = 6 + dice.below(12);
  Texts nodes;
  for (std::size_t at = 2; at < tensors; ++at) {
    const auto earlier = [&] {
      return fmt::format("t{}", at - 1 - dice.below(std::min<std::size_t>(at, 4)));
    };
    const std::string a = earlier();
    const std::string b = earlier();
    const std::string block =
        fmt::format(fmt::runtime(kBlocks[dice.below(kBlocks.size())]), fmt::arg("a", a),
                    fmt::arg("b", b), fmt::arg("t", fmt::format("t{}", at)));
    for (const auto node : std::views::split(block, ';'))
      nodes.emplace_back(node.begin(), node.end());
  }
  dice.shuffle(nodes);
  return fmt::format(
      "(float[1,2,2,2] t1, bool flag) => (t{}, t{}) <float[1,2,2,2] t0 = {{1, -2, 3, 0, 5, 1, -1, "
      "2}},"
      " float[2,2,1,1] w = {{1, -1, 0, 1}}, int8[2,2,1,1] wq = {{3, 1, -1, 3}},"
      " float half = {{0.5}}, int8 zero = {{1}}> {{\n{}\n}}",
      tensors - 1, dice.below(tensors), fmt::join(nodes, "\n"));
}

std::string random_time_section(Dice& dice, std::size_t most) {
  std::string text = fmt::format("  launch: {}\n  layers:\n", dice.below(4));
  text += fmt::format("    any: {{compute: {}}}\n", dice.below(most));
  for (const char* op : {"Conv", "Add", "Relu", "MaxPool"})
    text += fmt::format("    {0}: {{ops: [{0}], compute: {1}}}\n", op, dice.below(most));
  return text;
}

std::string random_spec(Dice& dice) {
  std::string spec = dice.below(2) == 0 ? "quantizes_to: int8\nops:\n" : "ops:\n";
  for (const char* op :
       {"Abs", "Neg", "Relu", "Add", "Sub", "Max", "Mul", "Conv", "MaxPool", "Concat", "Split",
        "Flatten", "Reshape", "If", "QuantizeLinear", "DequantizeLinear"}) {
    constexpr auto kWays = std::to_array({"alone", "alone", "alone", "alone", "fused", "never"});
    spec += fmt::format("  {}: {}\n", op, kWays[dice.below(kWays.size())]);
  }
  spec += "patterns: " + dice.some_of({"a: 'Conv -> Add? -> (Relu | Abs)?'", "b: 'Add(x, Relu(x))'",
                                       "c: 'Flatten -> Reshape'", "d: 'Concat -> Split'",
                                       "e: 'Max(Neg(_), Abs(_))'", "f: 'Any -> Mul'"});
  spec += "\nrules: " + dice.some_of({"narrow: {ops: [Concat], check: out_channels <= 2}",
                                      "fed: {ops: [Add, Relu], check: any(inputs.from_target)}",
                                      "read: {ops: [Neg, Max], check: all(consumers.on_target)}",
                                      "plain: {ops: [Conv], check: form == 'plain'}",
                                      "pair: {match: 'Abs -> Neg', says: No}"});
  spec += "\npartition: " +
          dice.some_of({"size: {check: len(layers) >= 2}",
                        "share: {when: subgraphs > 3, check: share >= largest_share}"});
  return spec + fmt::format("\ntime:\n  transfer: {} * bytes / 32\n", dice.below(4)) +
         random_time_section(dice, 8);
}

std::vector<std::vector<double>> results_of(const std::string& path, bool flag) {
  const std::vector<Tensor> inputs{Tensor::of<float>({1, 2, 2, 2}, {4, -3, 0, 7, -1, 2, -6, 5}),
                                   Tensor::of<bool>({}, {flag})};
  std::vector<std::vector<double>> results;
  for (const Tensor& output : Runner(path, {.threads = 1}).run(inputs))
    results.push_back(output.to_doubles());
  return results;
}

void check_acyclic(const PlanFile& file) {
  std::set<std::string> known(file.inputs.begin(), file.inputs.end());
  for (const PlanFile::Subgraph& piece : file.subgraphs) {
    for (const std::string& name : piece.inputs) CHECK(known.contains(name));
    for (const std::string& name : piece.outputs) CHECK(known.insert(name).second);
  }
  for (const std::string& name : file.outputs) CHECK(known.contains(name));
}

// Each node that does work is in one piece's file, but for a DequantizeLinear that several need.
void check_complete(const Analysed& model, const PlanFile& file, const Scratch& scratch) {
  std::map<std::string, int> copies;
  for (const PlanFile::Subgraph& piece : file.subgraphs) {
    const Graph graph = load_model(scratch.path(piece.file));
    for (const Node& node : graph.nodes()) ++copies[graph.value(node.output(0)).name];
  }
  for (NodeId id = 0; id < model.graph.nodes().size(); ++id) {
    const Node& node = model.graph.node(id);
    const int count = copies[model.graph.value(node.output(0)).name];
    if (model.analysis.role(id) == Role::kDead) CHECK(count == 0);
    if (model.analysis.role(id) == Role::kWork)
      CHECK((node.is("DequantizeLinear") ? std::min(count, 1) : count) == 1);
  }
}

void check_follows_the_verdicts(const Layers& layers, const Verdicts& verdicts, const Plan& plan) {
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!plan.is_on_target(id)) continue;
    CHECK(verdicts.refusals[id].empty());
    if (const query::Fusion* fusion = verdicts.fusions.of(id))
      CHECK(plan.piece_of(id) == plan.piece_of(fusion->members[0]));
  }
}

}  // namespace

TEST_CASE("plans of random graphs on random specs are acyclic, complete and compute the model") {
  constexpr unsigned kRounds = 200;
  unsigned well_split = 0;
  for (unsigned seed = 0; seed < kRounds; ++seed) {
    Dice dice(seed);
    const std::string text = random_blocks(dice);
    const std::string spec = random_spec(dice);
    INFO("seed ", seed, "\n", text, "\n", spec);
    const Analysed model(text);
    const Target target = chip_with_cpu(spec, "time:\n" + random_time_section(dice, 20));
    const Verdicts verdicts = judge(model.layers, target);
    const Placement vendor = place(model.layers, target, verdicts);
    const Placement fastest = place_fastest(model.layers, target, verdicts,
                                            costs_of(model.layers, target, verdicts), vendor);
    const Placement single = place_single(model.layers, target, verdicts, vendor);
    CHECK(single.plan.count(true) <= 1);
    const Scratch scratch;
    const bool flag = dice.below(2) == 0;
    const auto expected = results_of(scratch.write("whole.onnxtxt", model_text(text)), flag);
    for (const Plan* plan : {&vendor.plan, seed % 2 == 0 ? &fastest.plan : &single.plan}) {
      JobFiles files;
      const PlanFile file = write_pieces(files, scratch.path(""), model.layers, *plan, {});
      check_acyclic(file);
      check_complete(model, file, scratch);
      check_follows_the_verdicts(model.layers, verdicts, *plan);
      CHECK(results_of(scratch.path(""), flag) == expected);
    }
    well_split += vendor.plan.pieces().size() >= 3 ? 1 : 0;
  }
  CHECK(well_split > kRounds / 4);
}

}  // namespace opfit
