#include "api/access.h"

#include "core/base/transformed.h"

namespace opfit::v1 {
namespace {

std::optional<Shape> extents_of(const Type& type) {
  if (!type.dims) return std::nullopt;
  return transformed(*type.dims, [](const Dim& dim) { return dim.size.value_or(-1); });
}

std::vector<Port> ports_named(const opfit::Runner& runner, const std::vector<std::string>& names) {
  return transformed(names, [&](const auto& name) { return Access::port(runner.port(name)); });
}

}  // namespace

struct Port::State {
  PlanFile::Port port;
  std::optional<Shape> shape;
};

Port Access::port(const PlanFile::Port& port) {
  return Port(std::make_shared<const Port::State>(Port::State{port, extents_of(port.type)}));
}

Port::Port(std::shared_ptr<const State> state) : state_(std::move(state)) {}
const std::string& Port::name() const { return state_->port.name; }
ElementType Port::type() const { return static_cast<ElementType>(state_->port.type.element); }
const std::optional<Shape>& Port::shape() const { return state_->shape; }
const std::vector<double>& Port::scales() const { return state_->port.scale; }
const std::vector<std::int64_t>& Port::zero_points() const { return state_->port.zero_point; }

struct Piece::State {
  std::size_t id;
  bool on_target;
  std::filesystem::path file;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

Piece Access::piece(const opfit::Runner& runner, std::size_t id) {
  const PlanFile::Subgraph& piece = runner.pieces()[id];
  return Piece(std::make_shared<const Piece::State>(
      Piece::State{id, piece.on_target, piece.file, ports_named(runner, piece.inputs),
                   ports_named(runner, piece.outputs)}));
}

Piece::Piece(std::shared_ptr<const State> state) : state_(std::move(state)) {}
std::size_t Piece::id() const { return state_->id; }
bool Piece::on_target() const { return state_->on_target; }
const std::filesystem::path& Piece::file() const { return state_->file; }
const std::vector<Port>& Piece::inputs() const { return state_->inputs; }
const std::vector<Port>& Piece::outputs() const { return state_->outputs; }

struct Runner::State {
  State(const std::filesystem::path& path, TargetCallback run_target, int threads)
      : runner(path, {threads, adapted(std::move(run_target))}),
        outputs(ports_named(runner, runner.outputs())) {
    for (const NamedType& input : runner.inputs()) {
      inputs.push_back(Access::port(runner.port(input.name)));
    }
    for (std::size_t id = 0; id < runner.pieces().size(); ++id) {
      pieces.push_back(Access::piece(runner, id));
    }
  }

  decltype(RunnerOptions::run_target) adapted(TargetCallback run_target) {
    if (!run_target) return {};
    return [this, run = std::move(run_target)](std::size_t id, const auto& tensors) {
      return Access::unwrap(run(pieces[id], Access::wrap(tensors)));
    };
  }

  opfit::Runner runner;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Piece> pieces;
};

Runner::Runner(const std::filesystem::path& path, TargetCallback run_target, int threads) {
  translating([&] {
    state_ = std::make_unique<State>(path, std::move(run_target), thread_count(threads));
  });
}

Runner::Runner(Runner&& other) noexcept = default;
Runner& Runner::operator=(Runner&& other) noexcept = default;
Runner::~Runner() = default;

const std::vector<Port>& Runner::inputs() const { return state_->inputs; }
const std::vector<Port>& Runner::outputs() const { return state_->outputs; }
const std::vector<Piece>& Runner::pieces() const { return state_->pieces; }
std::size_t Runner::target_pieces_on_cpu() const { return state_->runner.target_pieces_on_cpu(); }

std::vector<Tensor> Runner::run(const std::vector<Tensor>& inputs) {
  return translating([&] { return Access::wrap(state_->runner.run(Access::unwrap(inputs))); });
}

}  // namespace opfit::v1
