#include "targets/yaml_file.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "core/base/text_file.h"

namespace opfit {
namespace {

using Form = Document::Form;
using YAML::anchor_t;
using YAML::Mark;

constexpr std::size_t kMostFileBytes = 1 << 20;

// From the parser's events, so that a limit stops the reading where it is passed.
class DocumentBuilder final : public YAML::EventHandler {
 public:
  explicit DocumentBuilder(const std::string& file) : file_(file) {}

  Document take_root() {
    if (!root_) throw Error("the file is empty", file_);
    return std::move(*root_);
  }

  void OnDocumentStart(const Mark& mark) override {
    // yaml-cpp reads a stray comma as empty documents without end.
    if (std::exchange(last_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "unexpected character");
  }
  void OnDocumentEnd() override { anchored_.clear(); }

  void OnNull(const Mark& mark, anchor_t anchor) override {
    finish(start(Form::kNull, mark), anchor);
  }
  void OnScalar(const Mark& mark, const std::string& /*tag*/, anchor_t anchor,
                const std::string& text) override {
    finish(start(Form::kText, mark, text), anchor);
  }
  void OnAlias(const Mark& mark, anchor_t anchor) override {
    const Document alias{.place = place_of(mark)};
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      alias.fail("this alias is inside what it stands for", "Move it out, or remove it.");
    alias.placing_errors([&] { size_.add(found->second, open_.size()); });
    Document copy = found->second;
    copy.place = alias.place;
    finish(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const Mark& mark, const std::string& /*tag*/, anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Form::kList, mark), anchor});
  }
  void OnMapStart(const Mark& mark, const std::string& /*tag*/, anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Form::kMap, mark), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Document document;
    anchor_t anchor;
    std::optional<Document> key;  // that waits for its value
    std::unordered_map<std::string, std::string> lines_of_keys;
  };

  std::string place_of(const Mark& mark) const {
    return fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1);
  }

  Document start(Form form, const Mark& mark, const std::string& text = {}) {
    Document part{.form = form, .text = text, .place = place_of(mark)};
    part.placing_errors([&] { size_.add(part, open_.size()); });
    return part;
  }

  void close() {
    Collection last = std::move(open_.back());
    open_.pop_back();
    finish(std::move(last.document), last.anchor);
  }

  void finish(Document part, anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = part;
    if (open_.empty()) return set_root(std::move(part));
    Collection& parent = open_.back();
    if (parent.document.form == Form::kList) {
      parent.document.children.push_back(std::move(part));
    } else if (parent.key) {
      add_entry(parent, *std::exchange(parent.key, std::nullopt), std::move(part));
    } else {
      parent.key = std::move(part);
    }
  }

  void set_root(Document root) {
    if (root.form == Form::kNull) return;
    if (root_) root.fail("the file holds several YAML documents", "Give each its own file.");
    root_ = std::move(root);
  }

  void add_entry(Collection& map, const Document& key, Document value) const {
    if (key.form != Form::kText) key.fail("a key must be plain text");
    if (key.text == "<<")
      key.fail("YAML's merge key '<<' is not supported",
               "Write the keys out, or alias each value.");
    const auto [first, is_new] =
        map.lines_of_keys.emplace(key.text, key.place.substr(file_.size() + 1));
    if (!is_new) {
      key.fail(fmt::format("'{}' is given twice, first on line {}", key.text, first->second),
               value.form == Form::kNull
                   ? "Remove one. Between braces, a value that holds commas needs quotes."
                   : "Remove or rename one of them.");
    }
    value.key = key.text;
    value.place = key.place;
    map.document.add_entry(std::move(value));
  }

  const std::string& file_;
  DocumentSize size_;
  std::vector<Collection> open_;
  std::unordered_map<anchor_t, Document> anchored_;
  std::optional<Document> root_;
  int last_start_ = -1;
};

}  // namespace

Document parse_document(std::string_view text, const std::string& file) {
  // yaml-cpp lets a quote that is never closed swallow the rest, if the file ends in a line break.
  std::istringstream stream(std::string(text.substr(0, text.find_last_not_of(" \t\r\n") + 1)));
  DocumentBuilder builder(file);
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
  } catch (const YAML::Exception& error) {
    throw Error(
        "this is not valid YAML: " + error.msg, fmt::format("{}:{}", file, error.mark.line + 1),
        "Indent with spaces, and put quotes around text that starts with a bracket or holds ': '.");
  }
  return builder.take_root();
}

Document read_document(const std::filesystem::path& path) {
  return parse_document(read_text_file(path, kMostFileBytes), path.string());
}

}  // namespace opfit
