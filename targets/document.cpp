#include "targets/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/base/schema_version.h"
#include "core/base/text.h"
#include "core/base/transformed.h"

namespace opfit {
namespace {

constexpr std::size_t kMostParts = 100'000;
constexpr std::size_t kMostTextBytes = 8'000'000;
constexpr std::size_t kDeepest = 16;
// Keys are found by going through them.
constexpr std::size_t kMostKeys = 2'000;

std::string subject(const Document& document) {
  return document.key.empty() ? "this" : fmt::format("'{}'", document.key);
}

}  // namespace

const Document* Document::find(std::string_view wanted) const {
  const auto found = std::ranges::find(children, wanted, &Document::key);
  return found == children.end() ? nullptr : &*found;
}

Document* Document::find(std::string_view wanted) {
  const auto found = std::ranges::find(children, wanted, &Document::key);
  return found == children.end() ? nullptr : &*found;
}

void Document::add_entry(Document entry) {
  if (children.size() == kMostKeys)
    entry.fail(fmt::format("the map has over {} keys", kMostKeys), "Remove or join some.");
  children.push_back(std::move(entry));
}

void Document::erase(std::string_view unwanted) {
  std::erase_if(children, [&](const Document& child) { return child.key == unwanted; });
}

void Document::fail(const std::string& what, const std::string& hint) const {
  throw Error(what, place, hint);
}

const std::string& Document::as_text() const {
  if (form == Form::kNull) fail(subject(*this) + " has no value");
  if (form != Form::kText) {
    fail(subject(*this) + " must be text, not a list or a map",
         "Put quotes around text that starts with a bracket or holds ': '.");
  }
  return text;
}

std::vector<std::string> Document::as_words() const {
  if (form == Form::kList) return transformed(children, &Document::as_text);
  std::vector<std::string> words;
  for (const auto part : std::views::split(as_text(), ',')) {
    words.emplace_back(trimmed({part.begin(), part.end()}));
  }
  return words;
}

const std::vector<Document>& Document::entries() const {
  if (form != Form::kMap && form != Form::kNull)
    fail(subject(*this) + " must be a map of 'key: value' lines");
  return children;
}

std::size_t Document::as_choice(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::ranges::find(choices, to_lower(as_text()));
  if (found == choices.end()) {
    fail(fmt::format("{} is '{}', but must be {}", subject(*this), text,
                     fmt::join(std::span(choices), " or ")),
         did_you_mean(text, choices));
  }
  return found - choices.begin();
}

void Document::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const Document& child : entries()) {
    if (!is_one_of(child.key, keys)) {
      child.fail(fmt::format("'{}' is not a key here", child.key),
                 fmt::format("{} The keys are {}.", did_you_mean(child.key, keys),
                             fmt::join(std::span(keys), ", ")));
    }
  }
}

void Document::refuse_split_numbers() const {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (std::size_t at = 1; at < children.size(); ++at) {
    const Document& start = children[at - 1];
    const Document& rest = children[at];
    if (rest.form != Form::kNull || rest.key.empty() || !is_digit(rest.key[0]) ||
        start.text.empty() || !is_digit(start.text.back()))
      continue;
    rest.fail(
        fmt::format("'{},{}' has a comma, which ends a value between braces", start.text, rest.key),
        "Write a fraction with a point, as in 1.5MB, and thousands with no mark.");
  }
}

const Document& Document::require(std::string_view wanted) const {
  const Document* child = find(wanted);
  if (child == nullptr)
    fail(fmt::format("{} lacks '{}'", key.empty() ? "the file" : subject(*this), wanted));
  return *child;
}

std::string Document::text_or(std::string_view wanted, std::string_view otherwise) const {
  const Document* child = find(wanted);
  return std::string(child != nullptr ? trimmed(child->as_text()) : otherwise);
}

void Document::refuse_unknown_schema(std::string_view kind) const {
  if (const Document* schema = find("schema"))
    schema->placing_errors([&] { require_known_schema(kind, schema->as_text()); });
}

void DocumentSize::add(const Document& part, std::size_t depth) {
  if (depth > kDeepest)
    throw Error(fmt::format("the file nests over {} deep", kDeepest), "", "Check its brackets.");
  text_bytes_ += part.key.size() + part.text.size();
  if (++parts_ > kMostParts || text_bytes_ > kMostTextBytes) {
    throw Error(
        fmt::format("the file has over {} parts or {} bytes of text", kMostParts, kMostTextBytes),
        "", "Shorten it, and check its aliases: each counts as a copy.");
  }
  for (const Document& child : part.children) add(child, depth + 1);
}

Document text_entry(std::string key, std::string text, const Document& at) {
  return {.form = Document::Form::kText,
          .key = std::move(key),
          .text = std::move(text),
          .place = at.place};
}

void merge_into(Document& parent, Document child) {
  if (parent.form == Document::Form::kMap && child.form == Document::Form::kNull) return;
  if (parent.form != Document::Form::kMap || child.form != Document::Form::kMap) {
    parent = std::move(child);
    return;
  }
  parent.place = child.place;
  for (Document& entry : child.children) {
    if (Document* inherited = parent.find(entry.key)) {
      merge_into(*inherited, std::move(entry));
    } else {
      parent.add_entry(std::move(entry));
    }
  }
}

}  // namespace opfit
