#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit {

namespace executor {
struct Variables;
}

// One finished step of a run: a layer, several fused layers, or a change of layout.
struct StepReport {
  const Node& node;        // the first that it computes
  std::string_view label;  // "Conv + Relu"
  std::size_t index;       // the same step has the same index in every run
  std::size_t steps;
  double seconds;
};

using StepObserver = std::function<void(const StepReport&)>;

// The kernel set that executors use: the best that this CPU has, or the one that OPFIT_ISA names.
// Throws if there is no such set, or this CPU cannot run it.
std::string_view kernel_set_name();

// A graph made ready to run on the CPU, for inputs of one set of types and shapes. One thread at a
// time may use it.
class Executor {
 public:
  // `examples` holds one tensor for each input of `graph`.
  // Throws, before anything runs, if they are not what the model expects, or if a node that an
  // output needs is invalid or has no kernel.
  // The graph's variables last from run to run: in `variables`, or else in the executor.
  Executor(const Graph& graph, const std::vector<Tensor>& examples, int threads = 1,
           std::shared_ptr<executor::Variables> variables = nullptr);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  // The graph's outputs, in order. `inputs` have the examples' types and shapes.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs,
                          const StepObserver& observer = {}) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace opfit
