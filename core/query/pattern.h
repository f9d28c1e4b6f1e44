// Graph patterns, such as `Conv -> BatchNormalization? -> (Relu | Clip)` and `Mul(x, Sigmoid(x))`.
// docs/targets.md describes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/parser.h"

namespace opfit::query {

struct Step {
  enum class Form : std::uint8_t {
    kOperator,      // `parts` are its inputs
    kTensor,        // any value, the same one wherever the name recurs
    kChain,         // `parts` feed each other, first to last
    kAlternatives,  // one of `parts`
    kOptional,      // parts[0], or nothing
  };

  Form form;
  std::string op;  // empty for any operator
  Expression constraint;
  std::size_t variable = kAbsent;
  std::vector<Step> parts;
};

struct Pattern {
  std::string text;
  Step root;
  std::vector<Variable> variables;    // labelled layers and named tensors
  std::vector<std::string> last_ops;  // those that a match can end in; "" stands for any
};

Pattern parse_pattern(std::string_view text, const Vocabulary& vocabulary);

}  // namespace opfit::query
