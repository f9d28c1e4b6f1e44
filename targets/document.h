// A YAML document whose every part knows its file and line, so that any mistake can be placed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace opfit {

struct Document {
  enum class Form : std::uint8_t { kNull, kText, kList, kMap };

  Form form = Form::kNull;
  std::string key;  // in the enclosing map
  std::string text;
  std::vector<Document> children;
  std::string place;  // "file:line"
  bool is_built_in = false;

  // Null if there is no such key.
  const Document* find(std::string_view wanted) const;
  Document* find(std::string_view wanted);
  // Throws if the map is full.
  void add_entry(Document entry);
  void erase(std::string_view unwanted);

  // These throw, naming the place, if the document has another form or content.
  const std::string& as_text() const;
  std::vector<std::string> as_words() const;  // a list, or words with commas between them
  const std::vector<Document>& entries() const;
  std::size_t as_choice(std::initializer_list<std::string_view> choices) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  // Between braces, YAML reads {ram: 1,5MB} as two entries.
  void refuse_split_numbers() const;
  const Document& require(std::string_view wanted) const;
  std::string text_or(std::string_view wanted, std::string_view otherwise) const;
  // The choices are in the order of T's values. The first holds if there is no such key.
  template <class T>
  T choice(std::string_view wanted, std::initializer_list<std::string_view> choices) const {
    const Document* child = find(wanted);
    return static_cast<T>(child != nullptr ? child->as_choice(choices) : 0);
  }
  // If it has a `schema`. `kind` is what the message calls the file.
  void refuse_unknown_schema(std::string_view kind) const;

  [[noreturn]] void fail(const std::string& what, const std::string& hint = {}) const;

  // Runs `work`, and gives this place to an error that has none.
  template <class Work>
  auto placing_errors(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      if (!error.where().empty()) throw;
      throw error.within(place);
    }
  }
};

// An entry that no file holds. A mistake in it is placed at `at`.
Document text_entry(std::string key, std::string text, const Document& at);

// None if `map` is null.
inline std::span<const Document> entries_of(const Document* map) {
  return map != nullptr ? map->entries() : std::span<const Document>();
}

// Counts the parts of a document as it is written out, since copies can multiply a short file.
class DocumentSize {
 public:
  // `depth` lists and maps are around `part`. Throws once a limit is passed.
  void add(const Document& part, std::size_t depth);

 private:
  std::size_t parts_ = 0;
  std::size_t text_bytes_ = 0;
};

// Maps merge by key; anything else in `child` replaces what `parent` has.
void merge_into(Document& parent, Document child);

}  // namespace opfit
