#include "targets/fingerprint.h"

#include <fmt/format.h>

#include <charconv>

#include "core/base/parse_integer.h"
#include "targets/definitions.h"

namespace opfit {
namespace {

constexpr std::size_t kDigits = 16;

// `field` is one bit, or its highest and lowest.
std::uint64_t extract(const Document& field, std::uint64_t fingerprint) {
  std::vector<unsigned> ends;
  for (const std::string& word : field.as_words()) {
    if (std::from_chars(word.data(), word.data() + word.size(), ends.emplace_back()).ec !=
        std::errc{}) {
      ends.back() = 64;
    }
  }
  if (ends.empty() || ends.size() > 2 || ends.front() > 63 || ends.front() < ends.back()) {
    field.fail("a field is one bit, or [highest, lowest], from 63 down to 0");
  }
  return (fingerprint << (63 - ends.front())) >> (63 - ends.front() + ends.back());
}

// Replaces each {expression} by its value.
std::string interpolate(std::string text, const query::Vocabulary& vocabulary) {
  for (std::size_t open = 0; (open = text.find('{', open)) != std::string::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) throw Error("a '{' has no '}'");
    const std::string inner = text.substr(open + 1, close - open - 1);
    const std::string value = to_string(query::parse_expression(inner, vocabulary)->literal);
    text.replace(open, close - open + 1, value);
    open += value.size();
  }
  return text;
}

}  // namespace

std::optional<std::uint64_t> parse_fingerprint(std::string_view text) {
  const bool has_prefix = text.starts_with("0x") || text.starts_with("0X");
  if (has_prefix) {
    text.remove_prefix(2);
  } else if (text.size() > kDigits && text[text.size() - kDigits - 1] == '_') {
    text.remove_prefix(text.size() - kDigits);
  } else if (text.size() < kDigits - 1) {
    return std::nullopt;
  }
  return parse_integer<std::uint64_t>(text, 16);
}

std::optional<std::uint64_t> listed_fingerprint(const Document& spec) {
  const Document* field = spec.find("fingerprint");
  if (field == nullptr) return std::nullopt;
  const std::optional<std::uint64_t> value = parse_fingerprint(field->as_text());
  if (!value)
    field->fail(fmt::format("'{}' is not a fingerprint", field->text),
                "Write it as 0x and 16 digits.");
  return value;
}

std::optional<Document> decode_fingerprint(const Document& family, std::uint64_t fingerprint) {
  const Document* decode = family.find("decode");
  if (decode == nullptr) return std::nullopt;
  decode->allow_keys({"bits", "when", "params", "name"});
  const Document& params = decode->require("params");
  Document fields{.form = Document::Form::kMap, .children = {params}};
  for (const Document& field : decode->require("bits").entries()) {
    fields.children[0].children.push_back(
        text_entry(field.key, std::to_string(extract(field, fingerprint)), field));
  }
  Definitions definitions(fields);
  query::Vocabulary vocabulary = definitions.vocabulary();
  vocabulary.latest_stage = query::Stage::kSpec;
  const Document& when = decode->require("when");
  const auto condition =
      when.placing_errors([&] { return query::parse_condition(when.as_text(), vocabulary); });
  if (query::applies(condition, {}) != query::Truth::kTrue) return std::nullopt;

  Document values = params;
  for (Document& param : values.children) {
    param = text_entry(param.key, to_string(definitions.lookup(param.key)->literal), param);
  }
  const Document& name = decode->require("name");
  const std::string stem =
      name.placing_errors([&] { return interpolate(name.as_text(), vocabulary); });
  return Document{
      .form = Document::Form::kMap,
      .children = {text_entry("name", fmt::format("{}_{:016X}", stem, fingerprint), name),
                   text_entry("fingerprint", fmt::format("{:#x}", fingerprint), name), values},
      .place = decode->place};
}

}  // namespace opfit
