#include "inspector/reason.h"

namespace opfit {

std::optional<Reason> check(const Rule& rule, const query::Scope& scope) {
  using query::Truth;
  scope.found_off_target = kAbsent;
  const Truth applies = query::applies(rule.when, scope);
  if (applies == Truth::kFalse) return std::nullopt;
  const query::Datum verdict =
      rule.check != nullptr ? evaluate(rule.check, scope) : query::Datum{false};
  const Truth holds = truth_of(verdict);
  if (holds == Truth::kTrue || holds == Truth::kAbsent) return std::nullopt;

  Reason reason{.rule = &rule, .cause = scope.found_off_target};
  if (holds == Truth::kUnknown || applies == Truth::kUnknown) {
    reason.kind = Reason::Kind::kUnknown;
  } else if (reason.cause != kAbsent) {
    reason.kind = Reason::Kind::kFollows;
  }
  if (rule.check != nullptr && rule.check->stage != query::Stage::kSpec) {
    reason.shortfall = query::explain(rule.check, verdict, scope);
  } else if (scope.self != kAbsent) {
    reason.shortfall = {"op", scope.layers->node(scope.self).op, ""};
  }
  return reason;
}

std::optional<Finding> as_finding(LayerId layer, Reason reason) {
  if (reason.kind == Reason::Kind::kUnknown) return std::nullopt;
  const Effect effect = reason.rule->effect;
  const Severity severity = effect == Effect::kError  ? Severity::kError
                            : effect == Effect::kNote ? Severity::kNote
                                                      : Severity::kWarning;
  return Finding{severity, layer, std::move(reason)};
}

}  // namespace opfit
