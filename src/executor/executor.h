#pragma once

#include <memory>
#include <vector>

#include "base/tensor.h"
#include "model/graph.h"

namespace opfit {

// A graph made ready to run on the CPU, for inputs of one set of types and shapes.
class Executor {
 public:
  // `examples` holds one tensor for each input of `graph`, which must outlive the executor.
  // Throws, before anything runs, if they are not what the model expects, or if a node that an
  // output needs is invalid or has no kernel.
  Executor(const Graph& graph, const std::vector<Tensor>& examples);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  // The graph's outputs, in order. `inputs` have the examples' types and shapes.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace opfit
