// Parses a pattern, and matches it at some layers.
#include "core/query/matcher.h"
#include "fuzz/harness.h"
#include "fuzz/subject.h"

namespace opfit {
namespace {

void read_pattern(std::string_view text) {
  const query::Pattern pattern = query::parse_pattern(text, vocabulary_for(text));
  const Layers& layers = sample_layers();
  const query::MatchOptions options{
      .is_available = [](LayerId) { return true; },
      .accepts = [&](const query::Match& match) { return is_self_contained(match, layers); }};
  query::Scope scope{.layers = &layers};
  for (LayerId id = 0; id < layers.size(); ++id) query::match_at(pattern, id, scope, options);
}

}  // namespace
}  // namespace opfit

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return opfit::feed(data, size, opfit::read_pattern);
}
