#include <fmt/format.h>

#include <filesystem>

#include "advice/assessment.h"
#include "base/error.h"
#include "base/output_files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/size_options.h"
#include "model/load.h"
#include "partition/write_pieces.h"
#include "report/comparison_table.h"
#include "report/html_report.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "report/time_report.h"
#include "report/wording.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostReportsInFull = 4;

Analysis analyse_in(const std::string& file, const Graph& graph, const InputSizes& sizes) {
  try {
    return analyse(graph, sizes);
  } catch (const Error& error) {
    throw error.within(file);
  }
}

// A model, analysed once for any number of targets.
struct AnalysedModel {
  AnalysedModel(const std::string& file, const InputSizes& sizes)
      : graph(load_model(file)), analysis(analyse_in(file, graph, sizes)), layers(analysis) {}
  AnalysedModel(const AnalysedModel&) = delete;
  AnalysedModel& operator=(const AnalysedModel&) = delete;

  Graph graph;
  Analysis analysis;
  Layers layers;
};

Strategy strategy_named(std::string_view name) {
  return name == "fastest" ? Strategy::kFastest : Strategy::kVendor;
}

void write_reports(std::ostream& out, std::span<const Assessment> assessments,
                   const InspectOptions& options) {
  const bool is_json = options.format.empty() ? to_lower(options.output).ends_with(".json")
                                              : options.format == "json";
  if (is_json) return write_json_report(out, assessments);
  const bool is_html = options.format.empty() ? to_lower(options.output).ends_with(".html")
                                              : options.format == "html";
  if (is_html) return write_html_report(out, assessments, {});
  if (assessments.size() > 1) write_comparison_table(out, assessments);
  if (assessments.size() > kMostReportsInFull && !options.lists_nodes) {
    out << "Name one target with -t to see its causes and findings.\n";
    return;
  }
  for (const Assessment& assessment : assessments) {
    if (assessments.size() > 1) out << '\n';
    write_text_report(out, assessment, options.lists_nodes);
  }
}

void write_piece_list(std::ostream& out, const PlanFile& file, const Plan& plan) {
  constexpr std::size_t kShownPieces = 12;
  for (std::size_t index = 0; index < std::min(file.subgraphs.size(), kShownPieces); ++index) {
    const PlanFile::Subgraph& subgraph = file.subgraphs[index];
    out << fmt::format("  {:<18} {}, {}, {}\n", subgraph.file,
                       counted(plan.pieces()[index].layers.size(), "layer"),
                       counted(subgraph.inputs.size(), "input"),
                       counted(subgraph.outputs.size(), "output"));
  }
  if (file.subgraphs.size() > kShownPieces)
    out << fmt::format("  and {} more\n", file.subgraphs.size() - kShownPieces);
}

}  // namespace

void inspect_command(const InspectOptions& options, std::ostream& out) {
  std::error_code ignored;
  if (fs::equivalent(options.model, options.output, ignored)) {
    throw Error("the report would overwrite the model", options.output,
                "Choose another file with -o.");
  }
  const std::vector<Target> targets = load_targets(options.targets);
  const AnalysedModel model(options.model, parse_sizes(options.sizes));
  std::vector<Assessment> assessments;
  assessments.reserve(targets.size());
  for (const Target& target : targets)
    assessments.push_back(
        assess(options.model, model.layers, target, strategy_named(options.placement)));
  if (options.output.empty()) return write_reports(out, assessments, options);
  write_file(options.output,
             [&](std::ostream& file) { write_reports(file, assessments, options); });
}

void partition_command(const PartitionOptions& options, std::ostream& out) {
  const Target target = load_target(options.target);
  InputSizes sizes = parse_sizes(options.sizes);
  const AnalysedModel model(options.model, sizes);
  if (auto unnamed = sizes.shapes.extract("")) {
    sizes.shapes[model.graph.value(model.graph.inputs()[0]).name] = unnamed.mapped();
  }
  const std::string name = fs::path(options.model).filename().string();
  const Assessment assessment =
      assess(options.model, model.layers, target, strategy_named(options.placement));
  const Plan& plan = assessment.placement.plan;
  const PlanFile file =
      write_pieces(options.output, options.model, model.layers, plan, {name, target.name, sizes});
  out << printable(fmt::format("{} on {}: {}", name, target.name, verdict_sentence(assessment)))
      << '\n';
  write_time_figures(out, assessment);
  write_piece_list(out, file, plan);
  out << printable(fmt::format("Wrote {} and {}. Run them with: opfit run {}", kPlanFileName,
                               counted(file.subgraphs.size(), "piece"), shell_word(options.output)))
      << '\n';
}

}  // namespace opfit
