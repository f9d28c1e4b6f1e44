#include "targets/compute_types.h"

#include <array>

#include "core/base/sort_unique.h"
#include "core/base/text.h"
#include "targets/definitions.h"
#include "targets/rule_reader.h"

namespace opfit {
namespace {

void add_named_types(const query::Expression& expression, std::vector<DType>& types) {
  if (expression == nullptr) return;
  for (const query::Datum& word : query::flattened(expression->literal)) {
    const DType type = word.is<std::string>() ? dtype_named(*word.as<std::string>()) : DType{};
    if (type != DType::kUnknown) types.push_back(type);
  }
  for (const query::Expression& operand : expression->operands) add_named_types(operand, types);
}

std::vector<DType> types_spoken_of(const Target& target) {
  constexpr auto kFloatFact = std::to_array<std::string_view>({"float"});
  std::vector<DType> types{target.integer_type};
  if (target.casts_to != DType::kUnknown)
    types.insert(types.end(), {DType::kFloat32, target.casts_to});
  for (const Rule& rule : target.rules) {
    for (const query::Expression& part : {rule.when, rule.check}) {
      add_named_types(part, types);
      // A rule that only warns of floats has said that they run.
      if (rule.effect != Effect::kRefuse && query::asks_about(part, kFloatFact))
        types.push_back(DType::kFloat32);
    }
  }
  return types;
}

}  // namespace

std::vector<DType> read_compute_types(const Document* field, const Target& target) {
  if (field != nullptr && is_switched_off(*field)) return {};
  if (target.integer_type == DType::kUnknown) {
    if (field != nullptr)
      field->fail("'computes_in' needs 'quantizes_to'", "Add that, or check `type` in a rule.");
    return {};
  }
  std::vector<DType> types{target.integer_type};
  if (field == nullptr) {
    types = types_spoken_of(target);
  } else {
    for (const std::string& name : field->as_words())
      types.push_back(field->placing_errors([&] { return element_type_named(to_lower(name)); }));
  }
  sort_unique(types);
  return types;
}

}  // namespace opfit
