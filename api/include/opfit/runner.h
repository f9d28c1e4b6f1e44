// Runs a plan that `opfit partition` wrote: the target's pieces through a callback of yours, and
// the rest on the CPU.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "basics.h"

OPFIT_BEGIN

// What is known before a run about an input or an output, of the whole plan or of a piece.
class Port {
 public:
  const std::string& name() const;
  ElementType type() const;
  // Empty if even the rank is open. An open extent is -1.
  const std::optional<Shape>& shape() const;
  // real = (stored - zero point) * scale. There is one of each, or one for each channel, or none
  // where the plan records no quantization.
  const std::vector<double>& scales() const;
  const std::vector<std::int64_t>& zero_points() const;

 private:
  friend struct Access;
  struct State;
  explicit Port(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

// One subgraph of a plan.
class Piece {
 public:
  // Its place in Runner::pieces(), and its id in plan.json.
  std::size_t id() const;
  bool on_target() const;
  // Its ONNX file, which is what the vendor's compiler takes.
  const std::filesystem::path& file() const;
  const std::vector<Port>& inputs() const;
  const std::vector<Port>& outputs() const;

 private:
  friend struct Access;
  struct State;
  explicit Piece(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

// Runs one of the target's pieces: takes a tensor for each of its inputs, and returns one for each
// of its outputs. It is called on the thread that called Runner::run, and what it throws comes out
// of that call unchanged.
using TargetCallback =
    std::function<std::vector<Tensor>(const Piece& piece, const std::vector<Tensor>& inputs)>;

// One thread at a time may use a Runner. Separate Runners may run at once.
class Runner {
 public:
  // `path` is a plan's folder, its plan.json, or a model, which counts as one fallback piece.
  // Without `run_target` the target's pieces run on the CPU; with it, their files are not opened.
  // `threads` is 0 for one on each usable core.
  explicit Runner(const std::filesystem::path& path, TargetCallback run_target = {},
                  int threads = 0);
  Runner(Runner&& other) noexcept;
  Runner& operator=(Runner&& other) noexcept;
  ~Runner();

  const std::vector<Port>& inputs() const;
  const std::vector<Port>& outputs() const;
  // In running order.
  const std::vector<Piece>& pieces() const;
  // How many of the target's pieces the CPU runs for want of a callback.
  std::size_t target_pieces_on_cpu() const;

  // Takes a tensor for each of inputs(), and returns one for each of outputs(). Throws Error if an
  // input or a callback's result has the wrong type or shape, and can be called again afterwards.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

OPFIT_END
