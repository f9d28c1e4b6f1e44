#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "analysis/input_sizes.h"
#include "base/tensor.h"

namespace opfit {

// Runs a model, or all the pieces of a plan, on the CPU.
class Runner {
 public:
  // `path` is a model, a plan's folder or its plan.json.
  explicit Runner(const std::filesystem::path& path);
  ~Runner();

  const std::vector<NamedType>& inputs() const { return inputs_; }
  const std::vector<std::string>& outputs() const { return outputs_; }
  std::size_t target_pieces() const { return target_pieces_; }

  // Throws, naming the piece and the node, if something cannot run.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs);

 private:
  struct Stage;
  void load_plan(const std::filesystem::path& file);

  std::vector<NamedType> inputs_;
  std::vector<std::string> outputs_;
  std::vector<std::unique_ptr<Stage>> stages_;
  std::size_t target_pieces_ = 0;
};

}  // namespace opfit
