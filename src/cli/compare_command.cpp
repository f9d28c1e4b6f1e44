#include <cmath>
#include <filesystem>
#include <optional>

#include "advice/compare/losses.h"
#include "base/cores.h"
#include "base/error.h"
#include "base/output_files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_inputs.h"
#include "cli/strategy.h"
#include "model/load.h"
#include "report/compare/formats.h"
#include "report/progress.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

void require_a_job(const CompareOptions& options) {
  if (options.other.empty() && options.target.empty()) {
    throw Error("there is nothing to compare the model with", options.reference,
                "Name a second model, or a target with -t to run under its arithmetic.");
  }
  constexpr double kWidestDb = 1000;
  if (options.min_sqnr_db && !std::islessequal(std::abs(*options.min_sqnr_db), kWidestDb))
    throw Error("--min-sqnr is not a usable number of decibels", "", "Give one such as 20.");
  for (const std::string& file : {options.reference, options.other, options.target}) {
    std::error_code ignored;
    if (std::filesystem::equivalent(file, options.output, ignored)) {
      throw Error("the report would overwrite a file that it is made from", options.output,
                  "Choose another file with -o.");
    }
  }
}

Comparison run_comparison(const CompareOptions& options, std::ostream* terminal) {
  std::optional<Progress> progress;
  if (terminal != nullptr) progress.emplace(*terminal);
  std::optional<Target> target;
  if (!options.target.empty()) target = load_target(options.target);
  const Graph graph = load_model(options.reference);
  std::optional<Graph> other;
  if (!options.other.empty()) other = load_model(options.other);
  const NamedGraph reference{options.reference, graph};
  const auto on_progress = [&](std::size_t done, std::size_t layers) {
    if (progress) progress->move_to({.runs = 1, .steps_done = done, .steps = layers});
  };
  return compare(reference, other ? NamedGraph{options.other, *other} : reference,
                 inputs_for(options.inputs, declared_inputs(graph)),
                 {.target = target ? &*target : nullptr,
                  .strategy = strategy_named(options.placement),
                  .threads = options.threads > 0 ? options.threads : usable_cores(),
                  .on_progress = on_progress});
}

void write_report(std::ostream& out, const ComparisonReport& report,
                  const CompareOptions& options) {
  const std::string ending = to_lower(std::filesystem::path(options.output).extension().string());
  const std::string format = options.format.empty() ? ending : "." + options.format;
  if (format == ".json") return write_comparison_json(out, report);
  if (is_one_of(format, {".html", ".htm"})) return write_comparison_html(out, report);
  write_comparison_text(out, report, options.lists_nodes);
}

}  // namespace

bool compare_command(const CompareOptions& options, std::ostream& out, std::ostream* terminal) {
  require_a_job(options);
  const std::optional<std::uint32_t> seed = seed_of(options.inputs);
  const Comparison comparison = run_comparison(options, terminal);
  const ComparisonReport report{comparison, seed, options.min_sqnr_db};
  if (options.output.empty()) {
    write_report(out, report, options);
  } else {
    write_file(options.output, [&](std::ostream& file) { write_report(file, report, options); });
    if (std::error_code ignored; std::filesystem::is_regular_file(options.output, ignored))
      write_comparison_summary(out, report);
  }
  return !options.min_sqnr_db || reaches(comparison, *options.min_sqnr_db);
}

}  // namespace opfit
