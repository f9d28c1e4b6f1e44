#include "core/query/expression.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/transformed.h"

namespace opfit::query {
namespace {

Datum compute(const Term& term, const Scope& scope);

// Asks a fact of a layer or tensor, or of each one in a list.
template <class Subject, class Read>
Datum ask(const Datum& subject, const Read& read) {
  if (const auto* one = subject.as<Subject>()) return read(*one);
  const List* list = subject.as<List>();
  if (list == nullptr) return subject.is<Unknown>() ? subject : Datum{};
  return {transformed(*list, [&](const Datum& element) { return ask<Subject>(element, read); })};
}

// The value of `term`: where it already is, or else made in `room`. Lists are costly to copy.
const Datum& value_of(const Term& term, const Scope& scope, Datum& room) {
  if (term.form == Term::Form::kLiteral) return term.literal;
  if (term.form == Term::Form::kVariable) return scope.variables[term.variable];
  const bool is_own_fact = term.form == Term::Form::kLayerFact && term.stage == Stage::kModel &&
                           term.operands[0]->form == Term::Form::kSelf;
  if (!is_own_fact) return room = compute(term, scope);
  scope.own_facts.resize(layer_facts().size(), {kAbsent, {}});
  auto& [owner, value] = scope.own_facts[term.layer_fact - layer_facts().data()];
  if (std::exchange(owner, scope.self) != scope.self)
    value = term.layer_fact->read(scope, scope.self);
  return value;
}

Datum apply_operator(const Term& term, const Scope& scope) {
  if (term.operands.size() == 1 || term.operands.size() == 2) {
    std::array<Datum, 2> rooms;
    const Datum& left = value_of(*term.operands[0], scope, rooms[0]);
    if (term.operands.size() == 1) return term.op->apply(std::array{std::cref(left)});
    if (left.is<bool>() && term.is(*left.as<bool>() ? "or" : "and")) return left;
    const Datum& right = value_of(*term.operands[1], scope, rooms[1]);
    return term.op->apply(std::array{std::cref(left), std::cref(right)});
  }
  if (term.is("if")) {  // only the branch that is taken is worked out
    const Truth condition = truth_of(term.operands[0], scope);
    if (condition == Truth::kUnknown) return {Unknown{}};
    return evaluate(term.operands[condition == Truth::kTrue ? 1 : 2], scope);
  }
  List rooms(term.operands.size());
  std::vector<std::reference_wrapper<const Datum>> arguments;
  arguments.reserve(rooms.size());
  for (Datum& room : rooms)
    arguments.emplace_back(value_of(*term.operands[arguments.size()], scope, room));
  return term.op->apply(arguments);
}

// Layers are in dependency order, so one pass carries a value through a graph of any depth.
const List& values_by_layer(const Expression& definition, const Scope& scope) {
  const auto [entry, is_new] = scope.definitions.try_emplace(definition);
  List& values = entry->second;
  if (!is_new) return values;
  Scope each{.layers = scope.layers, .assumed_type = scope.assumed_type, .earlier = &values};
  for (each.self = 0; each.self < scope.layers->size(); ++each.self) {
    Datum value = evaluate(definition, each);
    // A list of the producers' lists would double at every layer.
    values.push_back(definition->recurs && value.is<List>() ? Datum{Unknown{}} : std::move(value));
  }
  return values;
}

Datum compute(const Term& term, const Scope& scope) {
  if (term.form == Term::Form::kOperator) return apply_operator(term, scope);
  if (term.form == Term::Form::kSelf) return {LayerRef{scope.self}};
  Datum room;
  const Datum& subject = value_of(*term.operands[0], scope, room);
  if (term.form == Term::Form::kOperandFact) {
    return ask<OperandRef>(subject,
                           [&](OperandRef ref) { return term.operand_fact->read(scope, ref); });
  }
  if (term.form == Term::Form::kDefinition || term.form == Term::Form::kRecursion) {
    const List& values = term.definition ? values_by_layer(term.definition, scope) : *scope.earlier;
    return ask<LayerRef>(subject, [&](LayerRef layer) {
      return layer.id < values.size() ? values[layer.id] : Datum{};
    });
  }
  return ask<LayerRef>(subject, [&](LayerRef layer) {
    return term.form == Term::Form::kLayerFact
               ? term.layer_fact->read(scope, layer.id)
               : attribute_of(scope, layer.id, *term.literal.as<std::string>());
  });
}

}  // namespace

Expression literal(Datum value, std::string text) {
  const Kind kind = kind_of(value);
  return std::make_shared<const Term>(
      Term{.kind = kind, .text = std::move(text), .literal = std::move(value)});
}

Datum evaluate(const Expression& expression, const Scope& scope) {
  Datum room;
  const Datum& value = value_of(*expression, scope, room);
  if (&value != &room) room = value;
  return room;
}

Truth truth_of(const Expression& condition, const Scope& scope) {
  Datum room;
  return truth_of(value_of(*condition, scope, room));
}

Truth applies(const Expression& condition, const Scope& scope) {
  if (condition == nullptr) return Truth::kTrue;
  const Truth truth = truth_of(condition, scope);
  return truth == Truth::kAbsent ? Truth::kFalse : truth;
}

bool asks_about(const Expression& expression, std::span<const std::string_view> facts) {
  if (expression == nullptr) return false;
  const Term& term = *expression;
  const std::string_view own = term.layer_fact != nullptr     ? term.layer_fact->name
                               : term.operand_fact != nullptr ? term.operand_fact->name
                                                              : "";
  return std::ranges::count(facts, own) > 0 || asks_about(term.definition, facts) ||
         std::ranges::any_of(term.operands,
                             [&](const Expression& part) { return asks_about(part, facts); });
}

std::vector<std::string> own_attributes(const Expression& expression) {
  if (expression == nullptr) return {};
  if (expression->form == Term::Form::kAttribute &&
      expression->operands[0]->form == Term::Form::kSelf) {
    return {*expression->literal.as<std::string>()};
  }
  std::vector<std::string> names;
  for (const Expression& operand : expression->operands) {
    for (std::string& name : own_attributes(operand)) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace opfit::query
