#include "core/query/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/base/error.h"

namespace opfit::query {
namespace {

// Matching backtracks, so a pattern's cost can double with each step that has a choice.
constexpr std::size_t kMostSteps = 64;

bool is_operator_name(std::string_view name) {
  return std::isupper(static_cast<unsigned char>(name[0])) != 0;
}

// Whether a step before it in a chain would have nowhere to go.
bool lists_its_inputs(const Step& step) {
  if (step.form == Step::Form::kOperator) return !step.parts.empty();
  if (step.form == Step::Form::kChain) return lists_its_inputs(step.parts.front());
  return step.form == Step::Form::kTensor || std::ranges::any_of(step.parts, lists_its_inputs);
}

// Returns whether the step can match nothing.
bool collect_last_ops(const Step& step, Pattern& pattern) {
  switch (step.form) {
    case Step::Form::kOperator:
      pattern.last_ops.push_back(step.op);
      return false;
    case Step::Form::kTensor:
      return false;
    case Step::Form::kChain:
      for (std::size_t at = step.parts.size(); at-- > 0;) {
        if (!collect_last_ops(step.parts[at], pattern)) return false;
      }
      return true;
    case Step::Form::kAlternatives:
    case Step::Form::kOptional:
      break;
  }
  bool may_be_empty = step.form == Step::Form::kOptional;
  for (const Step& part : step.parts)
    may_be_empty = collect_last_ops(part, pattern) || may_be_empty;
  return may_be_empty;
}

class PatternParser {
 public:
  PatternParser(std::string_view text, Vocabulary vocabulary)
      : lexer_(text), vocabulary_(std::move(vocabulary)) {
    vocabulary_.latest_stage = Stage::kModel;
  }

  Pattern parse() {
    Pattern pattern{.root = chain()};
    lexer_.expect_end();
    pattern.text = lexer_.text_since(0);
    pattern.variables = std::move(variables_);
    collect_last_ops(pattern.root, pattern);
    if (pattern.last_ops.empty()) {
      throw Error(fmt::format("the pattern '{}' has no operator", pattern.text), "",
                  "Operators start with a capital letter, as in Conv -> Relu.");
    }
    return pattern;
  }

 private:
  Step chain() {
    const Lexer::Nesting nesting(lexer_);
    Step steps{.form = Step::Form::kChain, .parts = {step()}};
    while (lexer_.accept("->")) {
      const std::size_t start = lexer_.position();
      steps.parts.push_back(step());
      if (lists_its_inputs(steps.parts.back())) {
        throw Error(fmt::format("'{}' cannot follow '->'", lexer_.text_since(start)), "",
                    "Operators start with a capital letter. One that lists its inputs takes the "
                    "steps before it among them, as in Add(Conv -> Relu, x).");
      }
    }
    return steps.parts.size() == 1 ? std::move(steps.parts[0]) : std::move(steps);
  }

  Step step() {
    if (++steps_ > kMostSteps)
      throw Error(fmt::format("the pattern has over {} steps", kMostSteps));
    Step inner = lexer_.accept("(") ? alternatives() : named();
    if (!lexer_.accept("?")) return inner;
    return {.form = Step::Form::kOptional, .parts = {std::move(inner)}};
  }

  Step alternatives() {
    Step options{.form = Step::Form::kAlternatives, .parts = {chain()}};
    while (lexer_.accept("|")) options.parts.push_back(chain());
    lexer_.expect(")");
    return options;
  }

  Step named() {
    const std::string_view name = lexer_.expect_name();
    if (is_operator_name(name)) return operator_step(name, kAbsent);
    if (!lexer_.accept(":")) {
      return {.form = Step::Form::kTensor,
              .variable = name == "_" ? kAbsent : variable(name, false)};
    }
    const std::size_t label = variable(name, true);
    return operator_step(lexer_.expect_name(), label);
  }

  Step operator_step(std::string_view op, std::size_t label) {
    Step result{
        .form = Step::Form::kOperator, .op = std::string(op == "Any" ? "" : op), .variable = label};
    if (op != "Any" && vocabulary_.check_word) vocabulary_.check_word("op", result.op);
    if (lexer_.accept("[")) {
      result.constraint = parse_condition(lexer_, vocabulary_);
      lexer_.expect("]");
    }
    if (lexer_.accept("(")) {
      do {
        result.parts.push_back(chain());
      } while (lexer_.accept(","));
      lexer_.expect(")");
    }
    return result;
  }

  std::size_t variable(std::string_view name, bool is_label) {
    auto found = std::ranges::find(variables_, name, &Variable::name);
    if (found == variables_.end())
      found = variables_.insert(found, {std::string(name), Kind::kOperand});
    if (is_label) found->kind = Kind::kLayer;
    return found - variables_.begin();
  }

  Lexer lexer_;
  Vocabulary vocabulary_;
  std::vector<Variable> variables_;
  std::size_t steps_ = 0;
};

}  // namespace

Pattern parse_pattern(std::string_view text, const Vocabulary& vocabulary) {
  return PatternParser(text, vocabulary).parse();
}

}  // namespace opfit::query
