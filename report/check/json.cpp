#include "report/check/json.h"

#include "report/check/hints.h"
#include "report/check/wording.h"
#include "report/json_values.h"

namespace opfit {
namespace {

Json check_json(std::size_t index, const Gate::Result& result, const Check& check) {
  const bool is_figure = check.kind == Check::Kind::kLimit || check.kind == Check::Kind::kChange;
  const auto figure = [&](std::optional<double> value) {
    return is_figure && value ? Json(rounded_as_recorded(*value)) : Json();
  };
  return {{"result", index},
          {"check", check.id},
          {"status", name_of(check.status)},
          {"message", check_message(result, check)},
          {"node", node_index(result.assessment, check.layer)},
          {"hint", or_null(check_hint(result, check))},
          {"seen", figure(check.seen)},
          {"limit", figure(check.limit)},
          {"was", figure(check.was)},
          {"new", or_null(check.is_new)},
          {"reason", or_null(check.excuse)}};
}

Json head_json(const Gate& gate) {
  return {{"passed", gate.passed()},
          {"policy", or_null(gate.policy_file())},
          {"baseline", or_null(gate.baseline().file.string())}};
}

Json lists_json(const Gate& gate) {
  Json results = Json::array();
  Json checks = Json::array();
  for (const Gate::Result& result : gate.results()) {
    for (const Check& check : result.judgement.checks)
      checks.push_back(check_json(results.size(), result, check));
    results.push_back({{"passed", result.judgement.passed()},
                       {"message", result_sentence(result)},
                       {"sizes", or_null(result.key.sizes)}});
  }
  Json errors = Json::array();
  for (const ModelError& error : gate.errors()) {
    errors.push_back({{"model", error.model},
                      {"message", error_message(error)},
                      {"hint", or_null(error.error.hint())}});
  }
  Json stale = Json::array();
  for (const RecordKey& key : gate.stale())
    stale.push_back({{"model", key.model}, {"target", key.target}, {"sizes", or_null(key.sizes)}});
  return {{"errors", std::move(errors)},
          {"stale", std::move(stale)},
          {"results", std::move(results)},
          {"checks", std::move(checks)}};
}

}  // namespace

Json gate_json(const Gate& gate) {
  Json json = head_json(gate);
  json.update(lists_json(gate));
  return json;
}

void write_gate_json(std::ostream& out, const Gate& gate) {
  write_open_object(out, head_json(gate));
  const Json lists = lists_json(gate);
  for (const auto& list : lists.items()) {
    write_array_member(out, list.key(), list.value().size(),
                       [&](std::size_t index) { return list.value()[index]; });
  }
  out << '}';
}

}  // namespace opfit
