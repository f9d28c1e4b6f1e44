#include "report/run/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/base/value_range.h"
#include "executor/fit.h"
#include "report/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kSlowestLayers = 20;

std::string seconds_text(double seconds) {
  if (seconds >= 10) return fmt::format("{:.1f} s", seconds);
  const double ms = seconds * 1000;
  return fmt::format("{:.{}f} ms", ms, ms < 1 ? 3 : (ms < 100 ? 2 : 0));
}

std::string range_text(const Tensor& tensor) {
  const auto [ends, nans] = range_of(tensor);
  return (ends ? fmt::format(", from {:.6g} to {:.6g}", ends->first, ends->second) : "") +
         (nans > 0 ? fmt::format(", {} NaN", nans) : "");
}

std::string times_of(const Timings& timings) {
  const Samples& runs = timings.runs;
  const std::string loading = "Loaded in " + seconds_text(timings.loading);
  if (runs.count() == 1) return fmt::format("{}, ran in {}", loading, seconds_text(runs.first()));
  return fmt::format("{}; {} runs: first {}, median {}, fastest {}", loading, runs.count(),
                     seconds_text(runs.first()), seconds_text(runs.median()),
                     seconds_text(runs.least()));
}

struct Row {
  double seconds = 0;
  std::string text;
};

double total_of(std::span<const Row> rows) {
  double total = 0;
  for (const Row& row : rows) total += row.seconds;
  return total;
}

std::vector<Row> slowest_first(std::vector<Row> rows) {
  std::ranges::stable_sort(rows, std::greater{}, &Row::seconds);
  return rows;
}

void write_table(std::ostream& out, std::string_view heading, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  const double total = total_of(rows);
  out << '\n' << heading << '\n';
  for (const Row& row : rows) {
    out << fmt::format("{:>11.3f} ms {:>6}  {}\n", row.seconds * 1000,
                       percentage(total > 0 ? row.seconds / total : 0), printable(row.text));
  }
}

std::size_t widest_label(const Timings& timings) {
  std::size_t width = 0;
  for (const auto& [key, step] : timings.steps) width = std::max(width, step.label.size());
  return width;
}

std::vector<Row> by_piece(const std::vector<PlanFile::Subgraph>& pieces, const Timings& timings) {
  std::vector<Row> rows;
  rows.reserve(pieces.size());
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::string file = std::filesystem::path(pieces[index].file).filename();
    rows.push_back({timings.pieces[index].median(),
                    file + (pieces[index].on_target ? ", on the CPU in the target's place" : "")});
  }
  return rows;
}

std::vector<Row> by_operator(const Timings& timings) {
  std::map<std::string_view, std::pair<double, std::size_t>> totals;
  for (const auto& [key, step] : timings.steps) {
    auto& [seconds, count] = totals[step.label];
    seconds += step.seconds.median();
    ++count;
  }
  const std::size_t width = widest_label(timings);
  std::vector<Row> rows;
  rows.reserve(totals.size());
  for (const auto& [label, total] : totals) {
    rows.push_back(
        {total.first, fmt::format("{:{}}  {}", label, width, counted(total.second, "layer"))});
  }
  return slowest_first(std::move(rows));
}

std::vector<Row> by_layer(const Timings& timings) {
  const std::size_t width = widest_label(timings);
  std::vector<Row> rows;
  rows.reserve(timings.steps.size());
  for (const auto& [key, step] : timings.steps) {
    const std::string piece =
        timings.pieces.size() > 1 ? fmt::format("piece {:02}  ", step.piece) : "";
    rows.push_back(
        {step.seconds.median(), fmt::format("{:{}}  {}{}", step.label, width, piece, step.node)});
  }
  return rows;
}

std::vector<Row> slowest_layers(const Timings& timings) {
  std::vector<Row> rows = slowest_first(by_layer(timings));
  if (rows.size() <= kSlowestLayers + 1) return rows;
  const std::span<const Row> rest = std::span(rows).subspan(kSlowestLayers);
  Row others{total_of(rest), fmt::format("{} more layers; --nodes lists them all", rest.size())};
  rows.resize(kSlowestLayers);
  rows.push_back(std::move(others));
  return rows;
}

}  // namespace

void write_run_summary(std::ostream& out, const FinishedRun& run) {
  const auto& [source, runner, seed, timings, outputs] = run;
  out << "Ran " << printable(source) << " on the CPU";
  if (runner.target_pieces_on_cpu() > 0) {
    out << ", its " << counted(runner.target_pieces_on_cpu(), "target piece") << " too";
  }
  if (seed && !runner.inputs().empty()) out << ", with random inputs (seed " << *seed << ')';
  out << '\n';
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    out << "  " << printable(runner.outputs()[index]) << ": " << type_text(outputs[index])
        << range_text(outputs[index]) << '\n';
  }
  out << times_of(timings) << " (" << kernel_set_name() << " kernels, "
      << counted(runner.threads(), "thread") << ")\n";
}

void write_profile(std::ostream& out, const FinishedRun& run, bool lists_every_layer) {
  const Timings& timings = run.timings;
  write_table(out, "Time by piece", by_piece(run.runner.pieces(), timings));
  write_table(out, "Time by operator", by_operator(timings));
  if (lists_every_layer) {
    write_table(out, "Time by layer, in running order", by_layer(timings));
  } else {
    write_table(out, "Time by layer, slowest first", slowest_layers(timings));
  }
  if (timings.runs.count() == 1) {
    out << "\nThis was one run, with cold caches. With --repeat, each time is a median.\n";
  }
}

}  // namespace opfit
