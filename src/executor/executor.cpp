#include "executor/executor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include "analysis/analysis.h"
#include "base/error.h"
#include "base/text.h"
#include "executor/fit.h"
#include "executor/program.h"
#include "executor/refusal.h"

namespace opfit {
namespace {

std::string expectation(const std::vector<NamedType>& expected) {
  std::vector<std::string> inputs;
  inputs.reserve(expected.size());
  for (const NamedType& input : expected) {
    inputs.push_back(fmt::format("'{}' {}", input.name, to_string(input.type)));
  }
  return inputs.empty() ? "Give it none."
                        : fmt::format("Give it {}.", fmt::join(inputs, ", then "));
}

void require_inputs(const std::vector<NamedType>& expected, const std::vector<Tensor>& given) {
  if (given.size() != expected.size()) {
    throw Error(fmt::format("the model takes {}, but got {}", counted(expected.size(), "input"),
                            given.size()),
                "", expectation(expected));
  }
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (fits(given[index], expected[index].type)) continue;
    throw Error(
        fmt::format("input {} ('{}') is {}, but the model expects {}", index, expected[index].name,
                    to_string(Type::of(given[index].type(), given[index].shape())),
                    to_string(expected[index].type)),
        "", expectation(expected));
  }
}

}  // namespace

struct Executor::State {
  std::vector<NamedType> inputs;
  executor::Program program;
  kernels::Machine machine;
};

std::string_view kernel_set_name() { return kernels::chosen_set().name; }

Executor::Executor(const Graph& graph, const std::vector<Tensor>& examples, int threads) {
  std::vector<NamedType> inputs;
  for (const ValueId id : graph.inputs()) {
    inputs.push_back({graph.value(id).name, graph.value(id).declared});
  }
  require_inputs(inputs, examples);
  InputSizes sizes;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (!inputs[index].type.container.empty()) continue;
    inputs[index].type = Type::of(examples[index].type(), examples[index].shape());
    sizes.shapes[inputs[index].name] = examples[index].shape();
  }
  const Analysis analysis = analyse_for_running(graph, sizes);
  executor::require_kernels(analysis);
  const auto workspace = std::make_shared<executor::Workspace>(threads);
  state_ = std::make_unique<const State>(
      State{std::move(inputs), executor::Program(analysis, workspace), workspace->machine()});
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

std::vector<Tensor> Executor::run(const std::vector<Tensor>& inputs,
                                  const StepObserver& observer) const {
  require_inputs(state_->inputs, inputs);
  std::vector<Tensor> outputs;
  state_->machine.with_team([&] { outputs = state_->program.run(inputs, {}, observer); });
  return outputs;
}

}  // namespace opfit
