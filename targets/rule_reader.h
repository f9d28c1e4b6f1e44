#pragma once

#include <vector>

#include "core/query/parser.h"
#include "targets/document.h"
#include "targets/target.h"

namespace opfit {

// Whether an entry removes the rule or pattern that it would inherit.
bool is_switched_off(const Document& entry);

// With no `source`, the spec's own line is the source.
Citation read_citation(const Document& entry);

// A `when` or `check` about the operators `ops`. Null if `field` is.
query::Expression read_condition(const Document* field, const query::Vocabulary& vocabulary,
                                 const std::vector<std::string>& ops);
// An `ops` or `except` list. Empty if `field` is null.
std::vector<std::string> read_operators(const Document* field);

// Each takes its section of a spec, or null. An entry that is `off` is left out.
std::vector<Rule> read_rules(const Document* section, const query::Vocabulary& vocabulary);
std::vector<Rule> read_partition_rules(const Document* section, query::Vocabulary vocabulary);
std::vector<FusionPattern> read_fusions(const Document* section,
                                        const query::Vocabulary& vocabulary);

}  // namespace opfit
