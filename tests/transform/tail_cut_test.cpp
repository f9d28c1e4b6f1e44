#include <random>

#include "support/fixed.h"
#include "transform/fix/remedies.h"

namespace opfit {
namespace {

// A heavy trunk with several heads, and a decoder in which the DPU takes some layers.
std::string random_detector(std::mt19937& engine) {
  std::string nodes = "c = Conv(x, wide)  r = Relu(c)\n";
  const std::size_t heads = 1 + (engine() % 3);
  for (std::size_t at = 0; at < heads; ++at) nodes += fmt::format("t{} = Conv(r, head)\n", at);
  constexpr auto kSteps = std::to_array<std::string_view>(
      {"Softmax<axis = 1>(t{0})", "Sigmoid(t{0})", "Sub(t{0}, t{1})", "Add(t{0}, t{1})",
       "Mul(t{0}, t{1})", "Conv(t{0}, tiny)", "Relu(t{0})", "HardSwish(t{0})",
       "Transpose<perm = [0, 1, 3, 2]>(t{0})", "MaxPool<kernel_shape = [1, 1]>(t{0})"});
  const std::size_t tensors = heads + 4 + (engine() % 8);
  for (std::size_t at = heads; at < tensors; ++at) {
    const auto earlier = [&] { return at - 1 - (engine() % std::min<std::size_t>(at, 3)); };
    const std::size_t first = earlier();
    const std::size_t second = earlier();
    const std::string_view step = kSteps[engine() % kSteps.size()];
    nodes += fmt::format("t{} = {}\n", at, fmt::format(fmt::runtime(step), first, second));
  }
  return fmt::format("(float[1,16,4,4] x) => (t{}, t{}) <{}, {}, {}> {{ {} }}", tensors - 1,
                     tensors - 2, weights("wide", {32, 16, 1, 1}), weights("head", {1, 32, 1, 1}),
                     weights("tiny", {1, 1, 1, 1}), nodes);
}

Assessment with_cut(const Assessed& model) {
  Assessment assessment = model.assessment;
  add_cut(assessment);
  return assessment;
}

}  // namespace

TEST_CASE("the cut that is advised for several subgraphs leaves one, with nearly all the compute") {
  int split = 0;
  for (unsigned seed = 0; seed < 80; ++seed) {
    std::mt19937 engine(seed);
    const std::string text = random_detector(engine);
    INFO(text);
    const Assessed model(text, dpu());
    if (model.assessment.price.target_subgraphs < 2) continue;
    ++split;
    FixRequest request = request_for(false);
    for (const ValueId tensor : with_cut(model).cut.tensors)
      request.outputs.push_back(model.graph.value(tensor).name);
    REQUIRE_FALSE(request.outputs.empty());
    const Fixed trunk(text, dpu(), request);
    const Price& price = trunk.result.after->assessment.price;
    CHECK(price.target_subgraphs == 1);
    CHECK(price.target_macs > 0.98 * model.assessment.price.macs);
  }
  CHECK(split > 25);
}

TEST_CASE("a cut that leaves several subgraphs is only advised where the runtime loads them") {
  const std::string text = fmt::format(
      "(float[1,4,8,8] x) => (y) <{}> {{ a = Conv(x, w)  e = Erf(a)  b = Conv(e, w)"
      "  y = Softmax(b) }}",
      weights("w", {4, 4, 1, 1}));
  CHECK(with_cut(Assessed(text, dpu())).cut.tensors.empty());
  const Assessed lenient(text, spec("extends: kv260\none_subgraph: off"));
  CHECK(with_cut(lenient).cut.tensors == std::vector{lenient.graph.find_value("b")});
}

}  // namespace opfit
