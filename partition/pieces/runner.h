#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "executor/executor.h"
#include "partition/pieces/plan_file.h"

namespace opfit {

struct RunnerOptions {
  int threads = 1;
  // Computes the outputs of one of the target's pieces. Without it, the CPU does.
  std::function<std::vector<Tensor>(std::size_t piece, const std::vector<Tensor>&)> run_target;
};

// Any of these may be empty.
struct RunObserver {
  std::function<void(std::size_t piece, double seconds)> on_prepared;
  std::function<void(std::size_t piece, const StepReport&)> on_step;
  std::function<void(std::size_t piece, double seconds)> on_piece;  // without its preparation
};

// Runs a model, or the pieces of a plan in order. A model counts as one fallback piece.
//
// Invariant: each piece reads only the inputs and the results of pieces before it, and every
// operator of a plan's pieces on the CPU has a kernel.
class Runner {
 public:
  // `path` is a model, a plan's folder or its plan.json. The files of pieces that go to
  // `run_target` are not opened.
  explicit Runner(const std::filesystem::path& path, RunnerOptions options = {});
  ~Runner();

  const std::vector<NamedType>& inputs() const { return inputs_; }
  const std::vector<std::string>& outputs() const { return outputs_; }
  // Each `file` is a path that can be opened.
  const std::vector<PlanFile::Subgraph>& pieces() const { return pieces_; }
  // `name` is an input or output of the whole or of a piece.
  const PlanFile::Port& port(const std::string& name) const { return ports_.at(name); }
  std::size_t target_pieces_on_cpu() const;
  int threads() const { return options_.threads; }

  // Throws, naming the input or the piece and the node, if something cannot run.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs, const RunObserver& observer = {});
  // Gives back the packed weights and buffers. The next run makes them again.
  void free_executors();

 private:
  struct Stage;
  void load_plan(const std::filesystem::path& file);
  void add_piece(PlanFile::Subgraph piece);
  void connect_pieces(const std::filesystem::path& file);
  std::vector<Tensor> run_on_cpu(std::size_t piece, const std::vector<Tensor>& inputs,
                                 const RunObserver& observer);
  std::vector<Tensor> run_on_target(std::size_t piece, const std::vector<Tensor>& inputs,
                                    const RunObserver& observer) const;
  std::vector<NamedType> expected_results(const PlanFile::Subgraph& piece,
                                          const std::vector<Tensor>& inputs) const;

  RunnerOptions options_;
  std::vector<NamedType> inputs_;
  std::vector<std::string> outputs_;
  std::unordered_map<std::string, PlanFile::Port> ports_;
  std::vector<PlanFile::Subgraph> pieces_;
  std::vector<std::unique_ptr<Stage>> stages_;      // one for each piece
  std::shared_ptr<executor::Variables> variables_;  // which the pieces share
};

}  // namespace opfit
