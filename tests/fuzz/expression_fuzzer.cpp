// Parses an expression, evaluates it for some layers, and explains it where it fails.
#include "core/query/explain.h"
#include "fuzz/harness.h"
#include "fuzz/subject.h"

namespace opfit {
namespace {

void read_expression(std::string_view text) {
  const query::Expression expression = query::parse_expression(text, vocabulary_for(text));
  query::with_values(expression);
  query::Scope scope{.layers = &sample_layers()};
  for (scope.self = 0; scope.self < scope.layers->size(); ++scope.self) {
    const query::Datum verdict = query::evaluate(expression, scope);
    const query::Truth truth = query::truth_of(verdict);
    if (truth == query::Truth::kFalse || truth == query::Truth::kUnknown) {
      query::explain(expression, verdict, scope);
    }
  }
}

}  // namespace
}  // namespace opfit

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return opfit::feed(data, size, opfit::read_expression);
}
