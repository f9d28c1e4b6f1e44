#include <random>

#include "partition/pieces/runner.h"
#include "partition/pieces/write_pieces.h"
#include "partition/placement.h"
#include "support/analysed.h"
#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

using doctest::Contains;
using Names = std::vector<std::string>;

const Target& chip() {
  static const Target kTarget = parse_target(
      "schema: 1\nname: chip\nops: {'Abs, Add, Neg, QuantizeLinear, DequantizeLinear': alone, "
      "Relu: fused}\n"
      "patterns: {p: Add -> Relu}",
      "chip.yaml");
  return kTarget;
}

std::vector<std::vector<double>> run(const std::string& path) {
  Runner runner(path);
  std::vector<Tensor> inputs;
  for (const NamedType& input : runner.inputs()) {
    inputs.push_back(input.type.element == DType::kBool ? Tensor::of<bool>({}, {true})
                                                        : Tensor::of<float>({2}, {-1.5F, 2}));
  }
  std::vector<std::vector<double>> outputs;
  for (const Tensor& output : runner.run(inputs)) outputs.push_back(output.to_doubles());
  return outputs;
}

PlanFile write_plan(const std::string& folder, const Layers& layers, const Plan& plan) {
  JobFiles files;
  return write_pieces(files, folder, layers, plan, {});
}

// Partitions a model, and checks that its pieces compute what it does.
struct Cut : Analysed {
  explicit Cut(std::string_view text)
      : Analysed(text),
        plan(place(layers, chip(), judge(layers, chip())).plan),
        file(write_plan(scratch.path("plan"), layers, plan)) {
    CHECK(run(scratch.path("plan")) == run(scratch.write("whole.onnxtxt", model_text(text))));
  }

  std::string operators_in(std::size_t index) const {
    const Graph piece = load_model(scratch.path("plan/" + file.subgraphs.at(index).file));
    std::string ops;
    for (const Node& node : piece.nodes()) ops += node.op + " ";
    return ops;
  }

  Scratch scratch;
  Plan plan;
  PlanFile file;
};

std::string random_graph(std::mt19937& engine) {
  const Names ops{"Abs", "Neg", "Relu", "Sin", "Add", "Add", "Sub"};
  const auto earlier = [&](std::size_t count) {
    return fmt::format("t{}", count - 1 - (engine() % std::min<std::size_t>(count, 4)));
  };
  constexpr std::size_t kNodes = 14;
  Names nodes;
  for (std::size_t at = 2; at < kNodes; ++at) {
    const std::string& op = ops[engine() % ops.size()];
    const std::string first = earlier(at);
    nodes.push_back(fmt::format("t{} = {}({}{})\n", at, op, first,
                                op == "Add" || op == "Sub" ? ", " + earlier(at) : ""));
  }
  std::ranges::shuffle(nodes, engine);
  std::string text = fmt::format("(float[2] t1) => (t{}, t{}) <float[2] t0 = {{1, -2}}> {{",
                                 kNodes - 1, engine() % kNodes);
  for (const std::string& node : nodes) text += node;
  return text + "}";
}

// No split can have fewer target pieces than some path has separate runs of target layers.
std::size_t most_runs_on_a_path(const Cut& cut) {
  std::vector<std::size_t> runs(cut.layers.size());
  for (LayerId id = 0; id < runs.size(); ++id) {
    runs[id] = cut.plan.is_on_target(id) ? 1 : 0;
    for (const ValueId read : cut.layers[id].reads) {
      const LayerId before = cut.layers.producer(read);
      if (before == kAbsent) continue;
      runs[id] = std::max(
          runs[id],
          runs[before] + (cut.plan.is_on_target(id) && !cut.plan.is_on_target(before) ? 1 : 0));
    }
  }
  return runs.empty() ? 0 : std::ranges::max(runs);
}

}  // namespace

TEST_CASE("plans of random graphs compute the model, in the fewest target pieces") {
  std::mt19937 engine(7);
  for (int round = 0; round < 150; ++round) {
    const std::string text = random_graph(engine);
    CAPTURE(text);
    const Cut cut(text);
    CHECK(cut.plan.count(true) == most_runs_on_a_path(cut));
  }
}

TEST_CASE("parallel branches share their pieces") {
  const Cut cut(
      "(float[2] x) => (y, z) { a = Sin(x)  y = Abs(a)  b = Abs(x)  c = Neg(b)  z = Add(c, a) }");
  CHECK(cut.file.subgraphs.size() == 2);
  CHECK(cut.file.subgraphs[1].inputs == Names{"a", "x"});
}

TEST_CASE("each piece has its own copy of a constant, with its arithmetic done") {
  const Cut cut(
      "(float[2] x) => (y) { c = Constant<value = float[2] {1, 2}>()  k = Sin(c)  a = Add(x, k)  b "
      "= Sin(a)  y = Add(b, k) }");
  CHECK(cut.operators_in(0) == "Add ");
  CHECK(cut.operators_in(2) == "Add ");
  CHECK(cut.file.subgraphs[2].inputs == Names{"b"});
}

TEST_CASE("quantized weights keep their DequantizeLinear, and the integers are what crosses") {
  const Cut cut(R"((float[2] x) => (y, z) <float s = {0.5}, int8 zero = {1}, int8[2] wq = {3, 4}> {
    w = DequantizeLinear(wq, s, zero)  a = Add(x, w)  q = QuantizeLinear(a, s, zero)
    d = DequantizeLinear(q, s, zero)  y = Abs(d)  z = Sin(d) })");
  CHECK(cut.operators_in(0) == "DequantizeLinear Add QuantizeLinear DequantizeLinear Abs ");
  CHECK(cut.operators_in(1) == "DequantizeLinear Sin ");
  const PlanFile read = read_plan_file(cut.scratch.path("plan/plan.json"));
  const auto port = std::ranges::find(read.tensors, "q", &PlanFile::Port::name);
  CHECK(to_string(port->type) == "int8[2]");
  CHECK(port->scale == std::vector{0.5});
  CHECK(port->zero_point == Shape{1});
}

TEST_CASE("outputs that no node makes, or that are also read, are all given") {
  const Cut cut("(float[2] x) => (x, c, y, a, a) <float[2] c = {1, 2}> { a = Abs(x)  y = Sin(a) }");
  CHECK(cut.file.subgraphs[0].outputs == Names{"a"});
  CHECK(cut.file.subgraphs[1].outputs == Names{"c", "y"});
  CHECK(Cut("(float[2] x) => (c) <float[2] c = {1, 2}> { }").file.subgraphs.size() == 1);
  CHECK(Cut("(float[2] x) => (x) { }").file.subgraphs.empty());
}

TEST_CASE("what control flow captures crosses like any input") {
  const Cut cut(R"((float[2] x, bool c) => (y) <float[2] k = {1, 2}> { a = Abs(x)
    b = If<then_branch = t () => (p) { p = Add(a, k) }, else_branch = e () => (q) { q = Neg(x) }>(c)  y = Neg(b) })");
  CHECK(cut.file.subgraphs[1].inputs == Names{"x", "c", "a"});
}

TEST_CASE("a dead branch is in no piece") {
  CHECK(Cut("(float[2] x) => (y) { a = Abs(x)  unused = Sin(a)  y = Neg(a) }").operators_in(0) ==
        "Abs Neg ");
}

TEST_CASE("partitioning again removes the earlier pieces, and nothing else") {
  const Cut cut("(float[2] x) => (y) { a = Abs(x)  y = Sin(a) }");
  cut.scratch.write("plan/07_target.onnx", "mine");
  const Analysed other("(float[2] x) => (y) { y = Sin(x) }");
  write_plan(cut.scratch.path("plan"), other.layers, Plan(other.layers, {false}, query::Fusions()));
  CHECK(cut.scratch.list("plan") ==
        std::set<std::string>{"00_fallback.onnx", "07_target.onnx", "plan.json"});
}

TEST_CASE("a piece never replaces a file that no earlier plan lists") {
  const Analysed model("(float[2] x) => (y) { y = Sin(x) }");
  const Plan plan(model.layers, {false}, query::Fusions());
  for (const char* name : {"00_fallback.onnx", "plan.json"}) {
    const Scratch scratch;
    scratch.write(name, "mine");
    CHECK(error_of([&] { write_plan(scratch.path(""), model.layers, plan); }) ==
          Contains("Move it, or choose another folder"));
    CHECK(scratch.list() == std::set<std::string>{name});
    CHECK(scratch.read(name) == "mine");
  }
}

TEST_CASE("a piece that was changed is neither removed nor replaced") {
  const Cut cut("(float[2] x) => (y) { a = Abs(x)  y = Sin(a) }");
  const auto cut_again = [&](const Plan& plan) {
    return error_of([&] { write_plan(cut.scratch.path("plan"), cut.layers, plan); });
  };
  std::string changed = cut.scratch.read("plan/01_fallback.onnx");
  changed.replace(changed.find("Sin"), 3, "Cos");
  cut.scratch.write("plan/01_fallback.onnx", changed);
  CHECK(cut_again(cut.plan) == Contains("01_fallback.onnx: a piece would overwrite this file"));
  CHECK(cut_again(Plan(cut.layers, {false, false}, query::Fusions())) == "no error");
  CHECK(cut.scratch.list("plan") ==
        std::set<std::string>{"00_fallback.onnx", "01_fallback.onnx", "plan.json"});
  CHECK(cut.scratch.read("plan/01_fallback.onnx") == changed);
}

TEST_CASE("an edited plan cannot make partition remove another file") {
  const Cut cut("(float[2] x) => (y) { a = Abs(x)  y = Sin(a) }");
  std::string text = cut.scratch.read("plan/plan.json");
  const std::string_view piece = "01_fallback.onnx";
  cut.scratch.write("plan/plan.json", text.replace(text.find(piece), piece.size(), "notes.txt"));
  cut.scratch.write("plan/notes.txt", "mine");
  write_plan(cut.scratch.path("plan"), cut.layers,
             Plan(cut.layers, {false, false}, query::Fusions()));
  CHECK(cut.scratch.read("plan/notes.txt") == "mine");
}

TEST_CASE("a tensor of unknown type does not cross, and the node that hides it is named") {
  const auto fault_of = [](std::string_view text) {
    const Scratch scratch;
    const Analysed model(text);
    const std::string fault = error_of([&] {
      write_plan(scratch.path("plan"), model.layers,
                 Plan(model.layers, {false, false, true}, query::Fusions()));
    });
    CHECK(scratch.list().empty() == (fault != "no error"));
    return fault;
  };
  constexpr std::string_view kNodes = "{ a = my.Mix(x)  b = Sin(a)  y = Abs(b) }";
  const std::string fault = fault_of(fmt::format("(float[2] x) => (y) {}", kNodes));
  CHECK(fault == Contains("Mix"));
  CHECK(fault == Contains("a piece would take 'b' as an input"));
  CHECK(fault == Contains("Add 'a' to the model's value_info"));
  CHECK(fault_of(fmt::format("(float[2] x) => (y) <float[2] a> {}", kNodes)) == "no error");
}

TEST_CASE("a name that JSON cannot hold is refused, and any other is kept") {
  CHECK(Cut("(float[2] \"größe\") => (y) { y = Abs(\"größe\") }").file.inputs == Names{"größe"});
  CHECK(error_of([] { const Cut cut("(float[2] x) => (\"gr\xf6\") { \"gr\xf6\" = Abs(x) }"); }) ==
        Contains("is not UTF-8"));
}

TEST_CASE("a damaged plan is refused before anything runs") {
  const Cut cut("(float[2] x) => (y) { a = Abs(x)  y = Sin(a) }");
  const std::string whole = cut.scratch.read("plan/plan.json");
  const auto with = [&](std::string_view before, std::string_view after) {
    cut.scratch.write("plan/plan.json",
                      std::string(whole).replace(whole.find(before), before.size(), after));
    return error_of([&] { const Runner runner(cut.scratch.path("plan")); });
  };
  CHECK(with("00_target.onnx", "../whole.onnxtxt") == Contains("outside the plan's folder"));
  CHECK(with("00_target.onnx", "01_fallback.onnx") == Contains("needs 'a'"));
  CHECK(with(R"("schema": 1)", R"("schema": 2)") == Contains("newer opfit"));
  CHECK(with("subgraphs", "pieces") == Contains("not a plan"));
}

}  // namespace opfit
