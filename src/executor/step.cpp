#include "executor/step.h"

#include <utility>

#include "base/error.h"

namespace opfit::executor {

Step operator_step(const Node& node) {
  return {.node = &node,
          .reads = node.inputs,
          .writes = node.outputs,
          .compute = [&node](ops::Inputs inputs) { return ops::evaluate(node, inputs); }};
}

void run_step(const Step& step, Values& values) {
  std::vector<const Tensor*> inputs;
  inputs.reserve(step.reads.size());
  for (const ValueId read : step.reads)
    inputs.push_back(read == kAbsent ? nullptr : &values.at(read));
  try {
    std::vector<Tensor> results = step.compute(inputs);
    for (std::size_t index = 0; index < step.writes.size(); ++index) {
      if (step.writes[index] != kAbsent) values[step.writes[index]] = std::move(results[index]);
    }
  } catch (const Error& error) {
    throw error.within(describe(*step.node));
  }
}

}  // namespace opfit::executor
