#include "report/inspect/time_json.h"

#include <fmt/format.h>

#include <charconv>

#include "report/json_values.h"
#include "report/wording.h"

namespace opfit {
namespace {

using Gap = LayerTime::Gap;

constexpr std::size_t kListedLayers = 10;

double rounded(double value) {
  const std::string text = fmt::format("{:.6g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Json figures_json(const std::optional<Timing>& timing) {
  Json figures = Json::array();
  for (const Figure& figure : figures_of(timing)) {
    figures.push_back({{"name", figure.name},
                       {"value", figure.value},
                       {"source", figure.citation.source},
                       {"basis", name_of(figure.citation.basis)}});
  }
  return figures;
}

Json costliest_json(const Assessment& assessment) {
  Json layers = Json::array();
  for (const LayerId id : assessment.costliest_layers(kListedLayers)) {
    const LayerTime& time = assessment.time_of(id);
    layers.push_back(
        {{"node", node_index(assessment, id)},
         {"ms", rounded(time.ms())},
         {"bound", name_of(time.bound())},
         {"lane_fill", time.lanes > 0 ? Json(rounded(time.compute / time.lanes)) : Json()}});
  }
  return layers;
}

Json left_out_json(const Assessment& assessment, Gap gap) {
  std::vector<LayerId> ids = assessment.estimate.left_out;
  std::erase_if(ids, [&](LayerId id) { return assessment.time_of(id).gap != gap; });
  return node_indices(assessment, ids);
}

}  // namespace

Json milliseconds(std::optional<double> ms) { return ms ? Json(rounded(*ms)) : Json(); }

Json estimate_json(const Assessment& assessment) {
  const Target& target = assessment.target;
  if (!target.timing) return {};
  const Estimate& estimate = assessment.estimate;
  return {{"total_ms", rounded(estimate.total_ms())},
          {"target_ms", rounded(estimate.target_ms)},
          {"fallback_ms", rounded(estimate.fallback_ms)},
          {"transfer_ms", rounded(estimate.transfer_ms)},
          {"launch_ms", rounded(estimate.launch_ms)},
          {"fallback_alone_ms", milliseconds(assessment.fallback_alone_ms())},
          {"costliest", costliest_json(assessment)},
          {"unsized_nodes", left_out_json(assessment, Gap::kUnknownSize)},
          {"nodes_without_formula", left_out_json(assessment, Gap::kNoFormula)},
          {"checked", or_null(target.timing->checked)},
          {"figures", figures_json(target.timing)},
          {"fallback_figures", figures_json(target.fallback_timing)}};
}

Json search_json(const Assessment& assessment) {
  if (!assessment.search || !assessment.has_times()) return {};
  return {{"moved_layers", assessment.search->moved},
          {"vendor_ms", rounded(assessment.search->vendor_ms)},
          {"lower_bound_ms", rounded(assessment.search->lower_bound_ms)}};
}

// A layer's time stands at the node that computes, so that the nodes' times add up.
Json node_time_json(const Assessment& assessment, std::size_t index) {
  const std::vector<LayerId>& members = assessment.nodes[index].layers;
  if (members.empty()) return {};
  double total = 0;
  for (const LayerId id : members) {
    if (assessment.time_of(id).gap != Gap::kNone) return {};
    if (assessment.layers.node(id).origin == index) total += assessment.time_of(id).ms();
  }
  return rounded(total);
}

}  // namespace opfit
