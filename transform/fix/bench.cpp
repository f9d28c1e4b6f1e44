#include "transform/fix/bench.h"

#include <algorithm>
#include <cmath>

#include "core/ops/cast.h"

namespace opfit::rewrites {
namespace {

bool holds_plain_floats(const Tensor& tensor) {
  return is_float(tensor.type()) && is_computable(tensor.type());
}

}  // namespace

std::vector<Tensor> Bench::run(const Graph& graph) const {
  std::vector<Tensor> own;
  own.reserve(graph.inputs().size());
  for (const ValueId input : graph.inputs()) own.push_back(inputs.at(graph.value(input).name));
  return Executor(graph, own, threads).run(own, on_step);
}

Bench Bench::without_signs() const {
  Bench positive = *this;
  for (auto& [name, tensor] : positive.inputs) {
    if (!holds_plain_floats(tensor)) continue;
    std::vector<double> values = tensor.to_doubles();
    for (double& value : values) value = std::abs(value);
    tensor = ops::cast(Tensor::of<double>(tensor.shape(), values), tensor.type());
  }
  return positive;
}

bool has_nan(const Tensor& tensor) {
  if (tensor.is_sequence()) return std::ranges::any_of(tensor.items(), has_nan);
  if (!holds_plain_floats(tensor)) return false;
  const Tensor wide = ops::widened(tensor);
  bool found = false;
  ops::visit_float(wide.type(), [&]<class T>(std::type_identity<T>) {
    found = std::ranges::any_of(wide.values<T>(), [](T value) { return std::isnan(value); });
  });
  return found;
}

}  // namespace opfit::rewrites
