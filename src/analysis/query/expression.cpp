#include "analysis/query/expression.h"

#include <array>

namespace opfit::query {
namespace {

// Asks a fact of a layer or tensor, or of each one in a list.
template <class Subject, class Read>
Datum ask(const Datum& subject, const Read& read) {
  if (const Subject* one = subject.as<Subject>()) return read(*one);
  const List* list = subject.as<List>();
  if (list == nullptr) return subject.is<Unknown>() ? subject : Datum{};
  List answers;
  answers.reserve(list->size());
  for (const Datum& element : *list) answers.push_back(ask<Subject>(element, read));
  return {std::move(answers)};
}

Datum apply_operator(const Term& term, const Scope& scope) {
  if (term.operands.size() == 2) {
    std::array<Datum, 2> pair{evaluate(term.operands[0], scope)};
    if (const bool* left = pair[0].as<bool>(); left != nullptr && term.is(*left ? "or" : "and")) {
      return pair[0];
    }
    pair[1] = evaluate(term.operands[1], scope);
    return term.op->apply(pair);
  }
  if (term.operands.size() == 1)
    return term.op->apply(std::array{evaluate(term.operands[0], scope)});
  List arguments;
  arguments.reserve(term.operands.size());
  for (const Expression& operand : term.operands) arguments.push_back(evaluate(operand, scope));
  return term.op->apply(arguments);
}

}  // namespace

Expression literal(Datum value, std::string text) {
  const Kind kind = kind_of(value);
  return std::make_shared<const Term>(
      Term{.kind = kind, .text = std::move(text), .literal = std::move(value)});
}

Datum evaluate(const Expression& expression, const Scope& scope) {
  const Term& term = *expression;
  switch (term.form) {
    case Term::Form::kLiteral:
      return term.literal;
    case Term::Form::kSelf:
      return {LayerRef{scope.self}};
    case Term::Form::kVariable:
      return scope.variables[term.variable];
    case Term::Form::kLayerFact:
      return ask<LayerRef>(evaluate(term.operands[0], scope),
                           [&](LayerRef layer) { return term.layer_fact->read(scope, layer.id); });
    case Term::Form::kOperandFact:
      return ask<OperandRef>(evaluate(term.operands[0], scope),
                             [&](OperandRef ref) { return term.operand_fact->read(scope, ref); });
    case Term::Form::kAttribute:
      return ask<LayerRef>(evaluate(term.operands[0], scope), [&](LayerRef layer) {
        return attribute_of(scope, layer.id, *term.literal.as<std::string>());
      });
    case Term::Form::kOperator:
      return apply_operator(term, scope);
  }
  return {};
}

Truth applies(const Expression& condition, const Scope& scope) {
  if (condition == nullptr) return Truth::kTrue;
  const Truth truth = truth_of(evaluate(condition, scope));
  return truth == Truth::kAbsent ? Truth::kFalse : truth;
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
