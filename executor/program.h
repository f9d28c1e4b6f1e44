// A Program is a graph or a body as a list of steps, with its constants computed.
//
// Invariant: a step reads only constants, what the program is given, and results of earlier steps.
// It keeps its Graph, and has no more need of the Analysis.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/analysis/analysis.h"
#include "executor/executor.h"
#include "executor/step.h"
#include "executor/workspace.h"

namespace opfit::executor {

class Program {
 public:
  // Throws, naming the node, if one is invalid or a constant cannot be computed.
  Program(const Analysis& analysis, const std::shared_ptr<Workspace>& workspace);

  // `captured` holds one tensor for each of the graph's captures.
  std::vector<Tensor> run(std::span<const Tensor> inputs, std::span<const Tensor> captured = {},
                          const StepObserver& observer = {}) const;

 private:
  struct Stage {
    Step step;
    std::vector<ValueId> retired;     // the values that no later step reads
    std::vector<std::size_t> places;  // in the workspace, of its scratch and then its result
  };

  void keep_if_constant(const Analysis& analysis, ValueId value);
  void plan_buffers();

  Graph graph_;
  std::shared_ptr<Workspace> workspace_;
  std::size_t places_ = 0;
  Values constants_;
  std::vector<Stage> stages_;
  std::vector<DType> output_types_;
};

}  // namespace opfit::executor
