#include "partition/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "executor/executor.h"
#include "model/load.h"
#include "partition/plan_file.h"

namespace opfit {

namespace fs = std::filesystem;

struct Runner::Stage {
  explicit Stage(const fs::path& path) : file(path.string()), graph(load_model(path)) {}

  // An executor serves one set of shapes, and those of a later piece may depend on the data.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs) {
    std::vector<Type> types;
    types.reserve(inputs.size());
    for (const Tensor& input : inputs) types.push_back(Type::of(input.type(), input.shape()));
    try {
      if (!executor || types != prepared_for) executor.emplace(graph, inputs);
      prepared_for = std::move(types);
      return executor->run(inputs);
    } catch (const Error& error) {
      throw error.within(file);
    }
  }

  std::string file;
  Graph graph;
  std::optional<Executor> executor;
  std::vector<Type> prepared_for;
  std::vector<std::string> last_reads;  // tensors that nothing needs after this stage
};

Runner::Runner(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored) || path.extension() == ".json") {
    load_plan(path.extension() == ".json" ? path : path / kPlanFileName);
    return;
  }
  const Graph& graph = stages_.emplace_back(std::make_unique<Stage>(path))->graph;
  inputs_ = declared_inputs(graph);
  for (const ValueId output : graph.outputs()) outputs_.push_back(graph.value(output).name);
}

Runner::~Runner() = default;

void Runner::load_plan(const fs::path& file) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) {
    throw Error("there is no such plan", file.string(),
                "Pass a model, or a folder that `opfit partition` wrote.");
  }
  const PlanFile plan = read_plan_file(file);
  outputs_ = plan.outputs;
  for (const std::string& name : plan.inputs) {
    const auto port = std::ranges::find(plan.tensors, name, &PlanFile::Port::name);
    inputs_.push_back({name, port != plan.tensors.end() ? port->type : Type{}});
  }
  std::unordered_set<std::string> available(plan.inputs.begin(), plan.inputs.end());
  const auto require = [&](const std::string& name, std::string_view reader) {
    if (available.contains(name)) return;
    throw Error(fmt::format("{} needs '{}', which nothing before it gives", reader, name),
                file.string(), "Write the plan again with `opfit partition`.");
  };
  std::unordered_map<std::string, Stage*> last_readers;
  for (const PlanFile::Subgraph& subgraph : plan.subgraphs) {
    Stage& stage =
        *stages_.emplace_back(std::make_unique<Stage>(file.parent_path() / subgraph.file));
    for (const ValueId input : stage.graph.inputs()) {
      require(stage.graph.value(input).name, subgraph.file);
      last_readers[stage.graph.value(input).name] = &stage;
    }
    for (const ValueId output : stage.graph.outputs())
      available.insert(stage.graph.value(output).name);
    if (subgraph.on_target) ++target_pieces_;
  }
  for (const std::string& name : outputs_) {
    require(name, "the plan's end");
    last_readers.erase(name);
  }
  for (const auto& [name, stage] : last_readers) stage->last_reads.push_back(name);
}

std::vector<Tensor> Runner::run(const std::vector<Tensor>& inputs) {
  std::unordered_map<std::string, Tensor> pool;
  for (std::size_t index = 0; index < inputs_.size(); ++index)
    pool[inputs_[index].name] = inputs.at(index);
  for (const std::unique_ptr<Stage>& stage : stages_) {
    const Graph& graph = stage->graph;
    std::vector<Tensor> given;
    for (const ValueId input : graph.inputs()) given.push_back(pool.at(graph.value(input).name));
    for (const std::string& name : stage->last_reads) pool.erase(name);
    std::vector<Tensor> results = stage->run(given);
    for (std::size_t index = 0; index < results.size(); ++index) {
      pool[graph.value(graph.outputs()[index]).name] = std::move(results[index]);
    }
  }
  std::vector<Tensor> outputs;
  outputs.reserve(outputs_.size());
  for (const std::string& name : outputs_) outputs.push_back(pool.at(name));
  return outputs;
}

}  // namespace opfit
