#include "targets/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/text.h"

namespace opfit {
namespace {

// Counted after aliases are written out, which can multiply a short file.
constexpr std::size_t kMostParts = 50'000;
constexpr std::size_t kMostTextBytes = 8'000'000;
constexpr int kDeepest = 16;

class Converter {
 public:
  explicit Converter(const std::string& file) : file_(file) {}

  Document convert(const YAML::Node& node, const YAML::Mark& mark, int depth) {
    Document document{.place = fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1)};
    text_bytes_ += node.Scalar().size();
    if (++parts_ > kMostParts || text_bytes_ > kMostTextBytes || depth > kDeepest) {
      document.fail(
          fmt::format("the file has over {} parts or {} bytes of text, or nests over {} deep",
                      kMostParts, kMostTextBytes, kDeepest),
          "Check its aliases: each counts as a copy.");
    }
    if (node.IsScalar()) {
      document.form = Document::Form::kText;
      document.text = node.Scalar();
    } else if (node.IsSequence()) {
      document.form = Document::Form::kList;
      for (const YAML::Node& item : node)
        document.children.push_back(convert(item, item.Mark(), depth + 1));
    } else if (node.IsMap()) {
      document.form = Document::Form::kMap;
      add_entries(node, document, depth);
    }
    return document;
  }

 private:
  void add_entries(const YAML::Node& map, Document& document, int depth) {
    std::unordered_map<std::string, int> lines;
    for (const auto& entry : map) {
      Document child = convert(entry.second, entry.first.Mark(), depth + 1);
      if (!entry.first.IsScalar()) child.fail("a key must be plain text");
      child.key = entry.first.Scalar();
      const auto [first, is_new] = lines.emplace(child.key, entry.first.Mark().line + 1);
      if (!is_new) {
        child.fail(fmt::format("'{}' is given twice, first on line {}", child.key, first->second),
                   "Remove or rename one of them.");
      }
      document.children.push_back(std::move(child));
    }
  }

  const std::string& file_;
  std::size_t parts_ = 0;
  std::size_t text_bytes_ = 0;
};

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
  std::vector<std::string> words;
  if (form == Form::kList) {
    for (const Document& item : children) words.push_back(item.as_text());
    return words;
  }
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

Document parse_document(std::string_view text, const std::string& file) {
  try {
    const std::vector<YAML::Node> roots = YAML::LoadAll(std::string(text));
    const auto has_content = [](const YAML::Node& root) { return !root.IsNull(); };
    const auto first = std::ranges::find_if(roots, has_content);
    if (first == roots.end()) throw Error("the file is empty", file);
    if (std::any_of(first + 1, roots.end(), has_content)) {
      throw Error("the file holds several YAML documents", file, "Give each its own file.");
    }
    return Converter(file).convert(*first, first->Mark(), 0);
  } catch (const YAML::Exception& error) {
    throw Error(
        "this is not valid YAML: " + error.msg, fmt::format("{}:{}", file, error.mark.line + 1),
        "Indent with spaces, and put quotes around text that starts with a bracket or holds ': '.");
  }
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
      parent.children.push_back(std::move(entry));
    }
  }
}

}  // namespace opfit
