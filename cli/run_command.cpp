#include <malloc.h>

#include <optional>

#include "cli/commands.h"
#include "cli/run_inputs.h"
#include "cli/run_outputs.h"
#include "core/base/stopwatch.h"
#include "report/formats.h"
#include "report/progress.h"

namespace opfit {
namespace {

// Otherwise each run gives its large tensors back to the system, and the next faults them in again.
void keep_freed_memory() {
  constexpr int kLargestKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 8 * kLargestKept);
}

// Returns the last run's outputs. Steps are observed only for a profile or a terminal.
std::vector<Tensor> run_timed(Runner& runner, const std::vector<Tensor>& inputs,
                              const RunOptions& options, std::optional<Progress>& progress,
                              Timings& timings) {
  Progress::Position at{.runs = static_cast<std::size_t>(options.repeat),
                        .pieces = runner.pieces().size()};
  const auto move_to = [&](std::size_t piece, std::size_t steps_done, std::size_t steps) {
    if (progress) progress->move_to({at.run, at.runs, piece, at.pieces, steps_done, steps});
  };
  double preparing = 0;
  timings.pieces.resize(at.pieces);
  RunObserver observer;
  observer.on_prepared = [&](std::size_t piece, double seconds) {
    preparing += seconds;
    move_to(piece, 0, 0);
  };
  observer.on_piece = [&](std::size_t piece, double seconds) {
    timings.pieces[piece].add(seconds);
  };
  if (options.profiles || progress) {
    observer.on_step = [&](std::size_t piece, const StepReport& step) {
      if (options.profiles) timings.add_step(piece, step);
      move_to(piece, step.index + 1, step.steps);
    };
  }
  std::vector<Tensor> outputs;
  for (; at.run < at.runs; ++at.run) {
    outputs.clear();  // so that two runs' outputs are never in memory together
    const Stopwatch clock;
    outputs = runner.run(inputs, observer);
    timings.runs.add(clock.seconds() - preparing);
    timings.loading += std::exchange(preparing, 0);
  }
  return outputs;
}

}  // namespace

void run_command(JobFiles& files, const RunOptions& options, std::ostream& out,
                 std::ostream* terminal) {
  const std::optional<std::uint32_t> seed = seed_of(options.inputs);
  keep_freed_memory();
  std::optional<Progress> progress;
  if (terminal != nullptr) progress.emplace(*terminal);

  const Stopwatch clock;
  Runner runner(options.source, {.threads = options.threads});
  Timings timings{.loading = clock.seconds()};
  const std::vector<Tensor> inputs = inputs_for(options.inputs, runner.inputs());
  require_place_for_outputs(files, options, runner.outputs());
  const std::vector<Tensor> outputs = run_timed(runner, inputs, options, progress, timings);
  runner.free_executors();  // writing copies each output, which would add to the peak
  write_outputs(files, options, runner.outputs(), outputs);

  progress.reset();
  const FinishedRun run{options.source, runner, seed, timings, outputs};
  if (options.format == "json") {
    write_run_json(out, run, options.profiles);
    return;
  }
  write_text(
      out, run_view(run, options.profiles, options.lists_nodes ? Extent::kFull : Extent::kScreen));
}

}  // namespace opfit
