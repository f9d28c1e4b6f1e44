#include "report/inspect/json.h"

#include <array>

#include "report/check/json.h"
#include "report/inspect/time_json.h"
#include "report/json_values.h"
#include "report/wording.h"

namespace opfit {
namespace {

// Room is made first, since an ordered object copies its members when it grows.
Json object_of(std::size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

Json reason_json(const Assessment& assessment, LayerId id, const Reason& reason) {
  constexpr auto kKinds = std::to_array({"violated", "unknown", "follows"});
  Json json = object_of(13);
  json["rule"] = reason.rule->id;
  json["message"] = reason_message(assessment, reason);
  json["kind"] = kKinds[static_cast<std::size_t>(reason.kind)];
  json["subject"] = or_null(reason.shortfall.subject);
  json["seen"] = or_null(reason.shortfall.seen);
  json["limit"] = or_null(reason.shortfall.limit);
  json["tensor"] =
      reason.tensor == kAbsent ? Json() : Json(assessment.layers.graph().value(reason.tensor).name);
  json["source"] = reason.rule->citation.source;
  json["basis"] = name_of(reason.rule->citation.basis);
  json["hint"] = or_null(reason_hint(assessment, id, reason));
  json["follows"] =
      node_index(assessment, reason.kind == Reason::Kind::kFollows ? reason.cause : kAbsent);
  return json;
}

Json node_json(const Assessment& assessment, std::size_t index) {
  const Graph& graph = assessment.layers.graph();
  const FileNode& node = graph.file_nodes()[index];
  const NodeVerdict& verdict = assessment.nodes[index];
  Json json = object_of(9);
  json["index"] = index;
  json["name"] = node.name;
  json["op"] = node.op;
  json["domain"] = node.domain;
  json["placement"] = name_of(verdict.site);
  json["subgraph"] = or_null(verdict.subgraph);
  json["estimated_ms"] = node_time_json(assessment, index);
  Json& reasons = json["reasons"] = Json::array();
  for (const LayerId id : verdict.layers) {
    for (const Reason& reason : assessment.reasons(id))
      reasons.push_back(reason_json(assessment, id, reason));
  }
  Json& outputs = json["outputs"] = Json::array();
  for (const ValueId output : node.outputs) {
    outputs.push_back(
        tensor_json(graph.value(output).name, assessment.layers.analysis().type(output)));
  }
  return json;
}

Json finding_json(const Assessment& assessment, const Finding& finding) {
  Json json = reason_json(assessment, finding.layer, finding.reason);
  json["severity"] = name_of(finding.severity);
  json["node"] = node_index(assessment, finding.layer);
  return json;
}

Json remedy_json(const Remedy& remedy) {
  if (remedy.rewrites.empty()) return {};
  return {{"rewrites", remedy.rewrites},
          {"allow", remedy.is_approximate ? "approximate" : "exact"}};
}

Json cut_json(const Assessment& assessment) {
  Json names;
  for (const ValueId tensor : assessment.cut.tensors)
    names.push_back(assessment.layers.graph().value(tensor).name);
  return names;
}

Json cause_json(const Assessment& assessment, const Cause& cause) {
  Json reasons = Json::array();
  for (const Cause::Broken& broken : cause.broken)
    reasons.push_back(reason_json(assessment, broken.layer, broken.example));
  Json modules = Json::array();
  for (const ModuleGroup& group : cause.modules)
    modules.push_back({{"path", group.path}, {"layers", group.layers}});
  constexpr auto kKinds = std::to_array({"refusal", "blocked", "input-sizes"});
  return {
      {"kind", kKinds[static_cast<std::size_t>(cause.kind)]},
      {"modules", std::move(modules)},
      {"places", cause.places},
      {"macs", cause.unsized_layers > 0 ? Json() : whole_number(cause.macs)},
      {"subgraphs_saved", cause.gain ? Json(cause.gain->subgraphs) : Json()},
      {"ms_saved", milliseconds(cause.gain ? cause.gain->ms : std::nullopt)},
      {"untimed_layers", cause.gain && cause.gain->ms ? Json(cause.gain->untimed_layers) : Json()},
      {"fix", remedy_json(cause.remedy)},
      {"reasons", std::move(reasons)},
      {"nodes", node_indices(assessment, cause.layers)},
      {"followers", node_indices(assessment, cause.followers)}};
}

std::optional<double> node_coverage(const Assessment& assessment) {
  double working = 0;
  double on_target = 0;
  for (const NodeVerdict& verdict : assessment.nodes) {
    working += verdict.layers.empty() ? 0 : 1;
    on_target += verdict.site == Site::kTarget ? 1 : 0;
  }
  return working > 0 ? std::optional(on_target / working) : std::nullopt;
}

Json summary_json(const Assessment& assessment) {
  const Price& price = assessment.price;
  return {
      {"target_subgraphs", price.target_subgraphs},
      {"fallback_subgraphs", price.fallback_subgraphs},
      {"mac_coverage", or_null(price.mac_coverage())},
      {"node_coverage", or_null(node_coverage(assessment))},
      {"boundary_bytes", price.unsized_crossings > 0 ? Json() : whole_number(price.crossing_bytes)},
      {"estimated_ms", milliseconds(assessment.estimated_ms())},
      {"untimed_layers", assessment.estimate.left_out.size()},
      {"layers", price.layers},
      {"target_layers", price.target_layers},
      {"sized_macs", whole_number(price.macs)},
      {"sized_target_macs", whole_number(price.target_macs)},
      {"unsized_layers", price.unsized_layers()}};
}

void write_result(std::ostream& out, const Assessment& assessment) {
  write_open_object(out, {{"model", assessment.model},
                          {"target", assessment.target.name},
                          {"summary", summary_json(assessment)},
                          {"estimate", estimate_json(assessment)},
                          {"fastest", search_json(assessment)},
                          {"assumed_type", or_null(assessment.verdicts.assumed_type)},
                          {"casts_to", or_null(assessment.target.casts_to)},
                          {"size_flags", or_null(assessment.size_flags)},
                          {"cut_at", cut_json(assessment)},
                          {"next_step", or_null(assessment.target.next_step)}});
  write_array_member(out, "causes", assessment.causes.size(), [&](std::size_t index) {
    return cause_json(assessment, assessment.causes[index]);
  });
  write_array_member(out, "findings", assessment.findings.size(), [&](std::size_t index) {
    return finding_json(assessment, assessment.findings[index]);
  });
  write_array_member(out, "nodes", assessment.nodes.size(),
                     [&](std::size_t index) { return node_json(assessment, index); });
  out << '}';
}

}  // namespace

void write_json_report(std::ostream& out, std::span<const Assessment> assessments,
                       const Gate* gate) {
  out << R"({"schema": )" << kReportSchema;
  if (gate != nullptr) {
    out << R"(, "gate": )";
    write_gate_json(out, *gate);
  }
  out << R"(, "results": [)";
  for (const Assessment& assessment : assessments) {
    out << (&assessment == assessments.data() ? "\n" : ",\n");
    write_result(out, assessment);
  }
  out << "]}\n";
}

}  // namespace opfit
