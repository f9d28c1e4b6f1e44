#include <sstream>

#include "core/model/edit.h"
#include "core/model/write.h"
#include "model/wire_bytes.h"
#include "support/capped.h"
#include "support/models.h"
#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;

std::string int64_tensor(const Shape& shape, const Shape& values) {
  return numbers(1, shape) + numbers(2, {7}) + numbers(7, values) + part(8, "w");
}

// With the values 5 and 7.
std::string sparse_tensor(const Shape& shape, const Shape& index_shape, const Shape& indices) {
  return part(1, int64_tensor({2}, {5, 7})) + part(2, int64_tensor(index_shape, indices)) +
         numbers(3, shape);
}

std::string giving_w(const std::string& graph) { return graph + part(12, part(1, "w")); }
std::string as_initializer(const std::string& sparse) { return giving_w(part(15, sparse)); }

std::string node_making_w(const std::string& op, const std::string& attribute) {
  return giving_w(part(1, part(2, "w") + part(4, op) + part(5, attribute)));
}

Graph loaded(const std::string& graph) {
  const Scratch scratch;
  return load_model(
      scratch.write("m.onnx", numbers(1, {8}) + part(7, graph) + part(8, numbers(2, {17}))));
}

Shape elements_of_w(const Graph& graph) {
  return graph.value(graph.outputs()[0]).stored->read().to_integers();
}

}  // namespace

TEST_CASE("a sparse tensor is read as a dense one, by either kind of index, wherever it is") {
  const Shape dense{0, 5, 0, 0, 0, 7};
  const std::string flat = sparse_tensor({2, 3}, {2}, {1, 5});
  CHECK(elements_of_w(loaded(as_initializer(flat))) == dense);
  CHECK(elements_of_w(loaded(as_initializer(sparse_tensor({2, 3}, {2, 2}, {0, 1, 1, 2})))) ==
        dense);
  const std::string constant =
      node_making_w("Constant", part(1, "sparse_value") + numbers(20, {11}) + part(22, flat));
  CHECK(elements_of_w(loaded(constant)) == dense);
  for (const std::string& body : {as_initializer(flat), constant}) {
    const Graph graph =
        loaded(node_making_w("If", part(1, "then_branch") + numbers(20, {5}) + part(6, body)));
    CHECK(elements_of_w(*graph.node(0).body("then_branch")) == dense);
  }
}

TEST_CASE("a sparse tensor survives an edit and being written") {
  const Graph graph = loaded(as_initializer(sparse_tensor({4000}, {2}, {1, 3999})));
  CHECK(weight_files(graph).empty());
  std::ostringstream out;
  write_model(out, edited(graph, {}));
  const Scratch scratch;
  const Shape elements = elements_of_w(load_model(scratch.write("m.onnx", out.str())));
  CHECK(elements == elements_of_w(graph));
  CHECK(elements.at(3999) == 7);
}

TEST_CASE_FIXTURE(Cap, "a sparse tensor that is malformed or vast is refused") {
  const auto outcome = [](const Shape& shape, const Shape& index_shape, const Shape& indices) {
    return error_of([&] { loaded(as_initializer(sparse_tensor(shape, index_shape, indices))); });
  };
  CHECK(outcome({2, 3}, {2}, {1, 6}) == Contains("sparse tensor 'w': its index 6 is outside 2x3"));
  CHECK(outcome({2, 3}, {2, 2}, {0, 3, 1, 0}) == Contains("index 3 is outside"));
  CHECK(outcome({2, 3}, {2}, {-1, 2}) == Contains("index -1 is outside"));
  CHECK(outcome({2, 3}, {3}, {0, 1, 2}) == Contains("its indices are int64[3], for 2 values"));
  CHECK(outcome({-2, 3}, {2}, {0, 1}) == Contains("is impossible"));
  CHECK(outcome({1 << 20, 1 << 20}, {2}, {0, 1}) == Contains("over 1 GiB"));
  CHECK(outcome(Shape(65, 1), {2}, {0, 0}) == Contains("65 axes"));
}

}  // namespace opfit
