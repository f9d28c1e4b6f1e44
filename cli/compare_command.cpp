#include <optional>

#include "cli/commands.h"
#include "cli/report_outputs.h"
#include "cli/run_inputs.h"
#include "cli/sqnr_option.h"
#include "cli/strategy.h"
#include "core/base/cores.h"
#include "core/base/error.h"
#include "core/model/load.h"
#include "report/formats.h"
#include "report/progress.h"
#include "targets/catalog.h"
#include "transform/compare/losses.h"

namespace opfit {
namespace {

void require_a_job(const CompareOptions& options) {
  if (options.other.empty() && options.target.empty()) {
    throw Error("there is nothing to compare the model with", options.reference,
                "Name a second model, or a target with -t to run under its arithmetic.");
  }
  require_usable_sqnr(options.min_sqnr_db);
}

ReportOutputs outputs_of(const CompareOptions& options) {
  ReportOutputs outputs(options.report, true);
  for (const Format format : {Format::kMarkdown, Format::kDot, Format::kSarif, Format::kJunit}) {
    if (!outputs.has(format)) continue;
    throw Error("`opfit compare` writes only text, JSON and HTML", "",
                "End the file in .txt, .json or .html, or choose with --format.");
  }
  return outputs;
}

struct ComparisonRun {
  Comparison comparison;
  bool avoids_negatives = false;
};

ComparisonRun on_random_inputs(const Graph& reference, const Graph& model, const InputDraw& draw,
                               int threads,
                               const std::function<Comparison(const std::vector<Tensor>&)>& run) {
  const std::vector<InputSpan> widest = input_spans(reference, model);
  std::optional<Comparison> first;
  try {
    first = run(draw(widest));
    if (!reference_gives_nan(*first)) return {std::move(*first)};
  } catch (const Error&) {
    first.reset();  // the run below fails alike, unless the reference only needs other inputs
  }
  const std::vector<InputSpan> defined = defined_spans(reference, widest, draw, threads);
  if (first && defined == widest) return {std::move(*first)};
  return {run(draw(defined)), defined != widest};
}

ComparisonRun run_comparison(const CompareOptions& options, std::ostream* terminal) {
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
  const ComparisonSettings settings{
      .target = target ? &*target : nullptr,
      .strategy = strategy_named(options.placement),
      .threads = options.threads > 0 ? options.threads : usable_cores(),
      .on_progress = on_progress};
  const NamedGraph model = other ? NamedGraph{options.other, *other} : reference;
  const auto draw = [&](const std::vector<InputSpan>& spans) {
    return inputs_for(options.inputs, declared_inputs(graph), spans);
  };
  const auto run = [&](const std::vector<Tensor>& inputs) {
    return compare(reference, model, inputs, settings);
  };
  if (come_from_files(options.inputs)) return {run(draw({}))};
  return on_random_inputs(graph, model.graph, draw, settings.threads, run);
}

}  // namespace

bool compare_command(JobFiles& files, const CompareOptions& options, std::ostream& out,
                     std::ostream* terminal) {
  require_a_job(options);
  const ReportOutputs outputs = outputs_of(options);
  const std::optional<std::uint32_t> seed = seed_of(options.inputs);
  const auto [comparison, avoids_negatives] = run_comparison(options, terminal);
  const ComparisonReport report{comparison, seed, options.min_sqnr_db, avoids_negatives};
  outputs.write_each(files, out, [&](std::ostream& stream, Format format) {
    if (format == Format::kJson) return write_comparison_json(stream, report);
    if (format == Format::kHtml)
      return write_html(stream, comparison_page_view(report),
                        comparison_view(report, Extent::kScreen));
    write_text(stream, comparison_view(
                           report, options.report.lists_nodes ? Extent::kFull : Extent::kScreen));
  });
  files.commit();
  return !options.min_sqnr_db || reaches(comparison, *options.min_sqnr_db);
}

}  // namespace opfit
