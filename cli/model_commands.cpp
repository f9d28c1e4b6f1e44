#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "advice/assessment.h"
#include "cli/commands.h"
#include "cli/output_paths.h"
#include "cli/report_outputs.h"
#include "cli/size_options.h"
#include "cli/strategy.h"
#include "core/analysis/size_conflicts.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/load.h"
#include "partition/pieces/write_pieces.h"
#include "report/formats.h"
#include "report/view/figures.h"
#include "report/view/wording.h"
#include "transform/fix/defaults.h"
#include "transform/fix/remedies.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

Analysis analyse_in(const std::string& file, const Graph& graph, const InputSizes& sizes) {
  try {
    require_no_conflict(declared_inputs(graph), sizes);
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

void write_fixed_defaults(std::ostream& out, const Layers& layers) {
  constexpr std::size_t kShownDefaults = 5;
  const std::vector<ValueId> defaults = rewrites::meant_defaults(layers);
  if (defaults.empty()) return;
  std::vector<std::string> names;
  for (const ValueId value : std::span(defaults).first(std::min(defaults.size(), kShownDefaults)))
    names.push_back(fmt::format("'{}'", layers.graph().value(value).name));
  View view;
  view.prose(
      fmt::format("The plan takes no input that has a default, and holds these as "
                  "constants: {}{}. To feed one, remove its initializer from the model.",
                  fmt::join(names, ", "), and_more(defaults.size() - names.size())));
  write_text(out, view);
}

}  // namespace

void inspect_command(JobFiles& files, const InspectOptions& options, std::ostream& out) {
  const ReportOutputs outputs(options.report, false);
  const std::vector<Target> targets = load_targets(options.targets);
  const AnalysedModel model(options.model, parse_sizes(options.sizes));
  std::vector<Assessment> assessments;
  assessments.reserve(targets.size());
  for (const Target& target : targets) {
    assessments.push_back(
        assess(options.model, model.layers, target, strategy_named(options.placement)));
    add_remedies(assessments.back());
  }
  outputs.write(files, out, assessments, nullptr);
  files.commit();
}

void partition_command(JobFiles& files, const PartitionOptions& options, std::ostream& out) {
  require_folder_name(options.output, "A plan is several files. Give a name such as 'plan'.");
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
      write_pieces(files, options.output, model.layers, plan, {name, target.name, sizes});
  out << printable(fmt::format("{} on {}: {}", name, target.name, verdict_sentence(assessment)))
      << '\n';
  View view;
  view.add(figure_list(assessment, true));
  write_text(out, view);
  write_piece_list(out, file, plan);
  write_fixed_defaults(out, model.layers);
  out << printable(fmt::format("Wrote {} and {}. Run them with: opfit run {}", kPlanFileName,
                               counted(file.subgraphs.size(), "piece"), shell_word(options.output)))
      << '\n';
}

}  // namespace opfit
