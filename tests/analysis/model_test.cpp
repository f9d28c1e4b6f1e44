#include "core/analysis/model.h"

#include <optional>

#include "support/models.h"

namespace opfit {

TEST_CASE("models of one graph share its nodes, have their own sizes, and outlive it") {
  std::optional<Graph> graph = parse_model(model_text("(float[n,2] x) => (y) { y = Relu(x) }"));
  const Model one(*graph, {.dims = {{"n", 1}}});
  const Model four(*graph, {.dims = {{"n", 4}}});
  graph.reset();
  CHECK(&one.layers.node(0) == &four.layers.node(0));
  CHECK(one.layers[0].op == "Relu");
  CHECK(one.analysis.type(one.graph.outputs()[0]).elements() == 2);
  CHECK(four.analysis.type(four.graph.outputs()[0]).elements() == 8);
}

}  // namespace opfit
