#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/expression.h"
#include "core/query/lexer.h"

namespace opfit::query {

struct Variable {
  std::string name;
  Kind kind;
};

// The names that an expression may use, beside the built-in functions.
struct Vocabulary {
  // Parameters and definitions. `lookup` is only asked for those in `names`, which outlive this.
  std::vector<std::string_view> names;
  std::function<Expression(const std::string&)> lookup;
  std::vector<std::string> hidden_facts;  // those of `names` that are also facts
  std::string defining;                   // the one of `names` that is being parsed, if any
  std::vector<Variable> variables;        // in the order of Scope::variables
  bool has_layer = true;                  // whether `kernel` means this layer's kernel
  Stage latest_stage = Stage::kPlacement;
  // Throws if `word` is not something that the text fact `fact` can be.
  std::function<void(std::string_view fact, const std::string& word)> check_word;
};

// These throw Error for a syntax error, an unknown name or a mix of kinds.
Expression parse_expression(std::string_view text, const Vocabulary& vocabulary);
Expression parse_condition(std::string_view text, const Vocabulary& vocabulary);
// Stops at the first token that cannot continue the condition.
Expression parse_condition(Lexer& lexer, const Vocabulary& vocabulary);

}  // namespace opfit::query
