#pragma once

#include <map>
#include <set>
#include <string>

#include "core/query/parser.h"
#include "targets/document.h"

namespace opfit {

// A spec's `params` and `define` sections. An entry may use any other, wherever it stands.
class Definitions {
 public:
  // Parses every entry. `spec` must outlive this.
  explicit Definitions(const Document& spec);
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  const query::Vocabulary& vocabulary() const { return vocabulary_; }
  query::Expression lookup(const std::string& name);

 private:
  void declare(const Document* section, bool are_params);

  struct Entry {
    const Document* source = nullptr;
    bool is_param = false;
    bool is_figure = false;
    query::Expression parsed;
  };

  query::Vocabulary vocabulary_;
  std::map<std::string, Entry> entries_;
  std::set<std::string> open_;
};

// Calls `parse` with the names that `field` sees: a user's names hide no fact from a built-in spec.
template <class Parse>
auto parse_field(const Document& field, const query::Vocabulary& vocabulary, const Parse& parse) {
  return field.placing_errors([&] {
    if (!field.is_built_in || vocabulary.hidden_facts.empty()) return parse(vocabulary);
    query::Vocabulary with_facts = vocabulary;
    for (const std::string& name : vocabulary.hidden_facts) std::erase(with_facts.names, name);
    return parse(with_facts);
  });
}

// Whether a parameter is given with its source.
inline bool is_figure(const Document& param) { return param.form == Document::Form::kMap; }

// These throw, with the nearest valid word, unless a layer can have that operator or type.
void check_operator(const std::string& op);
DType element_type_named(const std::string& name);

}  // namespace opfit
