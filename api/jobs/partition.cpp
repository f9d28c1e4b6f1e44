#include <filesystem>

#include "api/files/output_paths.h"
#include "api/pipeline.h"
#include "partition/pieces/write_pieces.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

struct Partitioned : Outcome {
  Partitioned(JobFiles& files, const v1::PartitionOptions& options, InputSizes sizes)
      : target(load_target(options->target)),
        model(load_sized(options->model, sizes)),
        assessment(assess(options->model, model.layers, target, strategy_of(options->placement))) {
    if (auto unnamed = sizes.shapes.extract(""))
      sizes.shapes[model.graph.value(model.graph.inputs()[0]).name] = unnamed.mapped();
    const PlanFile plan =
        write_pieces(files, options->output, model.layers, assessment.placement.plan,
                     {std::filesystem::path(options->model).filename(), target.name, sizes});
    assessments = {&assessment, 1};
    text = text_of(partition_view(assessment, plan, options->output));
  }

  Target target;
  Model model;
  Assessment assessment;
};

}  // namespace

v1::Result v1::partition(const PartitionOptions& options) {
  return Result(carry_out([&](JobFiles& files) {
    require_folder_name(options->output, "A plan is several files. Give a name such as 'plan'.");
    return std::make_shared<Partitioned>(files, options, input_sizes(options->sizes));
  }));
}

}  // namespace opfit
