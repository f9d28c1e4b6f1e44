#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/bytes.h"
#include "core/analysis/macs.h"
#include "core/base/text.h"
#include "report/amount.h"
#include "report/html/data.h"
#include "report/inspect/outline.h"
#include "report/inspect/time_json.h"
#include "report/inspect/time_outline.h"
#include "report/inspect/time_text.h"
#include "report/json_values.h"
#include "report/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kOperatorsOfAPiece = 4;
constexpr std::size_t kCostsOnThePage = 10;

Json figure(const std::string& value, const std::string& note, std::optional<double> share = {}) {
  return {{"value", value}, {"note", note}, {"share", or_null(share)}};
}

Json compute_figure(const Assessment& assessment) {
  const Price& price = assessment.price;
  const std::optional<Amount> share = share_on_target(price);
  if (!share) return figure("none", "no convolution or matrix product");
  std::vector<std::string> whole;
  if (price.macs > 0) whole.push_back(with_prefix(price.macs, "MAC"));
  if (price.unsized_layers() > 0) whole.push_back(uncounted_layers(assessment));
  // A bar would show a bound as the share.
  return figure(worded(*share), fmt::format("of {}", fmt::join(whole, " and ")),
                price.mac_coverage());
}

Json layers_figure(const Price& price) {
  if (price.layers == 0) return figure("none", "the model computes nothing");
  const double share = static_cast<double>(price.target_layers) / static_cast<double>(price.layers);
  return figure(percentage(share), fmt::format("{} of {}", price.target_layers, price.layers),
                share);
}

Json crossing_figure(const Price& price) {
  return figure(worded(crossing_bytes(price)),
                price.unsized_crossings > 0
                    ? "without " + counted(price.unsized_crossings, "tensor") + " of unknown size"
                    : "in each run");
}

Json time_figure(const Assessment& assessment) {
  if (!assessment.target.timing) return figure("none", "the spec has no 'time' section");
  const std::size_t left_out = assessment.estimate.left_out.size();
  if (!assessment.has_times())
    return figure("unknown", "no time for " + counted(left_out, "layer"));
  return figure(worded(time_of_a_run(assessment)),
                time_parts_phrase(assessment, Phrasing::kCell) +
                    (left_out > 0 ? ", without " + counted(left_out, "layer") : ""));
}

Json time_notes(const Assessment& assessment) {
  Json notes = Json::array();
  const auto add = [&](std::string_view label, const std::string& text) {
    notes.push_back(Json::array({label, text}));
  };
  if (!assessment.target.timing) {
    add("no estimate", "The spec has no 'time' section.");
    return notes;
  }
  for (const std::string& sentence : left_out_sentences(assessment)) add("leaves out", sentence);
  if (const std::optional<Amount> alone = time_on_the_fallback_alone(assessment))
    add("fallback alone", worded(*alone));
  if (assessment.search) add("fastest placement", search_sentence(assessment, *assessment.search));
  return notes;
}

Json spec_figures(const Target& target) {
  Json figures = Json::array();
  const auto add = [&](const std::string& spec, const std::optional<Timing>& timing) {
    for (const auto& [name, value, citation] : figures_of(timing)) {
      figures.push_back({{"spec", spec},
                         {"name", name},
                         {"value", to_string(query::number(value))},
                         {"source", citation.source},
                         {"basis", name_of(citation.basis)}});
    }
  };
  add(target.name, target.timing);
  add(target.fallback_target, target.fallback_timing);
  return figures;
}

Json time_data(const Assessment& assessment) {
  const double total = assessment.estimate.total_ms();
  Json parts = Json::array();
  for (const auto& [name, time] : time_parts(assessment)) {
    parts.push_back({{"name", name},
                     {"share", milliseconds(total > 0 ? time.value / total : 0)},
                     {"text", worded(time)}});
  }
  Json expenses = Json::array();
  if (assessment.has_times()) {
    for (const auto& [ms, what, layer] : largest_expenses(assessment, kCostsOnThePage)) {
      expenses.push_back({{"layer", layer_data(layer)},
                          {"what", what},
                          {"time", duration(ms)},
                          {"share", amount_data(milliseconds(ms), percentage(ms / total))}});
    }
  }
  return {{"parts", std::move(parts)},
          {"notes", time_notes(assessment)},
          {"expenses", std::move(expenses)},
          {"figures", spec_figures(assessment.target)},
          {"remarks", time_remarks(assessment)}};
}

struct Traffic {
  std::map<std::pair<std::size_t, std::size_t>, Amount> links;  // from one piece to another
  // A crossing tensor counts at the first piece that reads it, so these add up to the price's.
  std::vector<Amount> received;
};

Traffic traffic_of(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const Plan& plan = assessment.placement.plan;
  Traffic traffic{.received = std::vector<Amount>(plan.pieces().size())};
  for (LayerId id = 0; id < layers.size(); ++id) {
    for (const Operand& output : layers[id].outputs) {
      if (output.value == kAbsent) continue;
      std::set<std::size_t> readers;
      for (const LayerId reader : layers.readers(output.value))
        readers.insert(plan.piece_of(reader));
      readers.erase(plan.piece_of(id));
      const auto bytes = bytes_of(layers, output, assessment.verdicts.assumed_type);
      for (const std::size_t piece : readers) traffic.links[{plan.piece_of(id), piece}].add(bytes);
      const auto across = std::ranges::find_if(readers, [&](std::size_t piece) {
        return plan.pieces()[piece].on_target != plan.is_on_target(id);
      });
      if (across != readers.end()) traffic.received[*across].add(bytes);
    }
  }
  return traffic;
}

bool is_blocked(const Assessment& assessment, LayerId id) {
  return assessment.nodes[assessment.layers.node(id).origin].site == Site::kBlocked &&
         !assessment.reasons(id).empty();
}

std::string subgraph_size(const Assessment& assessment, const Piece& piece) {
  Amount macs{Amount::Unit::kMacs};
  std::size_t blocked = 0;
  for (const LayerId id : piece.layers) {
    macs.add(count_macs(assessment.layers, id));
    blocked += is_blocked(assessment, id) ? 1 : 0;
  }
  std::string size = counted(piece.layers.size(), "layer");
  if (blocked > 0) return fmt::format("{}, {} blocked", size, blocked);
  return macs.value > 0 ? size + ", " + worded(macs) : size;
}

Json subgraphs_data(const Assessment& assessment, const Traffic& traffic) {
  Json subgraphs = Json::array();
  for (const Piece& piece : assessment.placement.plan.pieces()) {
    subgraphs.push_back(
        {{"site", piece.on_target ? "target" : "fallback"},
         {"layers", piece.layers},
         {"size", subgraph_size(assessment, piece)},
         {"operators", operators_of(assessment.layers, piece.layers, kOperatorsOfAPiece)},
         {"receives", worded(traffic.received[subgraphs.size()])}});
  }
  return subgraphs;
}

Json links_data(const Traffic& traffic) {
  Json links = Json::array();
  for (const auto& [ends, bytes] : traffic.links)
    links.push_back({{"from", ends.first}, {"to", ends.second}, {"bytes", worded(bytes)}});
  return links;
}

Json causes_data(const Assessment& assessment) {
  Json causes = Json::array();
  for (const Cause& cause : assessment.causes) {
    const CauseOutline outline = outline_of(assessment, cause, kModulesInATitle);
    causes.push_back({{"title", outline.title},
                      {"size", outline.size},
                      {"gain", outline.gain},
                      {"rules", outline.rules},
                      {"hint", outline.hint},
                      {"layers", cause.layers},
                      {"followers", cause.followers}});
  }
  return causes;
}

// Those with the most layers off the target come first.
Json operators_data(const Assessment& assessment) {
  struct Tally {
    std::size_t off_target = 0;
    std::size_t layers = 0;
    Amount macs{Amount::Unit::kMacs};
  };
  std::map<std::string_view, Tally> by_name;
  for (LayerId id = 0; id < assessment.layers.size(); ++id) {
    Tally& tally = by_name[assessment.layers[id].op];
    tally.off_target += assessment.placement.plan.is_on_target(id) ? 0 : 1;
    ++tally.layers;
    tally.macs.add(count_macs(assessment.layers, id));
  }
  std::vector<std::pair<std::string_view, Tally>> tallies(by_name.begin(), by_name.end());
  std::ranges::stable_sort(tallies, std::greater{}, [](const auto& entry) {
    return std::pair{entry.second.off_target, entry.second.layers};
  });
  Json operators = Json::array();
  for (const auto& [op, tally] : tallies) {
    const bool computes = tally.macs.value > 0 || tally.macs.kind != Amount::Kind::kWhole;
    operators.push_back({{"op", op},
                         {"layers", tally.layers},
                         {"onTarget", tally.layers - tally.off_target},
                         {"compute", computes ? worded(tally.macs) : ""}});
  }
  return operators;
}

// Holds each reason once, since many layers share theirs.
class ReasonList {
 public:
  explicit ReasonList(const Assessment& assessment) : assessment_(assessment) {}

  std::size_t index_of(LayerId layer, const Reason& reason) {
    const std::string message = reason_message(assessment_, reason);
    const std::string hint = reason_hint(assessment_, layer, reason);
    const LayerId follows = reason.kind == Reason::Kind::kFollows ? reason.cause : kAbsent;
    const auto [entry, is_new] = indices_.emplace(
        fmt::format("{}\n{}\n{}\n{}", reason.rule->id, message, hint, follows), list_.size());
    if (is_new) {
      list_.push_back({{"rule", reason.rule->id},
                       {"message", message},
                       {"subject", reason.shortfall.subject},
                       {"seen", reason.shortfall.seen},
                       {"limit", reason.shortfall.limit},
                       {"source", reason.rule->citation.source},
                       {"basis", name_of(reason.rule->citation.basis)},
                       {"hint", hint},
                       {"follows", layer_data(follows)}});
    }
    return entry->second;
  }

  Json take() { return std::move(list_); }

 private:
  const Assessment& assessment_;
  std::map<std::string, std::size_t> indices_;
  Json list_ = Json::array();
};

Json placement_data(const Assessment& assessment, LayerId id, ReasonList& list) {
  const Plan& plan = assessment.placement.plan;
  Json reasons = Json::array();
  for (const Reason& reason : assessment.reasons(id)) reasons.push_back(list.index_of(id, reason));

  const Site site = plan.is_on_target(id) ? Site::kTarget : Site::kFallback;
  const LayerTime& time = assessment.time_of(id);
  const bool is_timed = assessment.has_times() && time.gap == LayerTime::Gap::kNone;
  const double ms = is_timed ? time.ms() : 0;
  return {{"site", name_of(is_blocked(assessment, id) ? Site::kBlocked : site)},
          {"subgraph", plan.piece_of(id)},
          {"time", amount_data(milliseconds(ms), is_timed ? duration(ms) : "unknown")},
          {"bound", ms > 0 ? bound_phrase(time) : ""},
          {"reasons", std::move(reasons)}};
}

}  // namespace

Json result_data(const Assessment& assessment, std::size_t model) {
  const Target& target = assessment.target;
  ReasonList reasons(assessment);
  Json placements = Json::array();
  for (LayerId id = 0; id < assessment.layers.size(); ++id)
    placements.push_back(placement_data(assessment, id, reasons));
  Json findings = Json::array();
  for (const Finding& finding : assessment.findings) {
    findings.push_back({{"severity", name_of(finding.severity)},
                        {"layer", layer_data(finding.layer)},
                        {"reason", reasons.index_of(finding.layer, finding.reason)}});
  }
  const Traffic traffic = traffic_of(assessment);
  return {{"model", model},
          {"target", target.name},
          {"description", target.description},
          {"devices", {{"target", target.device}, {"fallback", target.fallback}}},
          {"verdict", verdict_word(assessment)},
          {"sentence", verdict_sentence(assessment)},
          {"figures",
           {{"compute", compute_figure(assessment)},
            {"layers", layers_figure(assessment.price)},
            {"crossing", crossing_figure(assessment.price)},
            {"time", time_figure(assessment)}}},
          {"subgraphs", subgraphs_data(assessment, traffic)},
          {"links", links_data(traffic)},
          {"causes", causes_data(assessment)},
          {"findings", std::move(findings)},
          {"time", time_data(assessment)},
          {"operators", operators_data(assessment)},
          {"placements", std::move(placements)},
          {"reasons", reasons.take()},
          {"remarks", verdict_remarks(assessment)},
          {"next", next_step(target)}};
}

}  // namespace opfit
