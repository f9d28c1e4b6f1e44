#include "core/base/json_file.h"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.h"
#include "core/base/schema_version.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/base/transformed.h"

namespace opfit {
namespace {

using nlohmann::json;

constexpr std::size_t kDeepestJson = 16;
// A value takes far more memory than its text, so their number has a limit of its own.
constexpr std::size_t kBytesForEachValue = 16;
// The parser quotes the token at fault, however long it is.
constexpr std::size_t kLongestCause = 200;

// A first pass that builds nothing, so that a refusal costs no memory.
class Screen final : public nlohmann::json_sax<json> {
 public:
  explicit Screen(std::size_t most_values) : most_values_(most_values) {}

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t /*value*/) override { return count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (keys_.back().insert(name).second) return true;
    throw Error(fmt::format("'{}' is given twice in one object", name));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const json::exception& error) override {
    const std::string_view cause = error.what();
    throw Error(fmt::format("this is not valid JSON: {}",
                            cause.substr(cause.find(' ') + 1, kLongestCause)));
  }

 private:
  bool count() {
    if (++values_ <= most_values_) return true;
    throw Error(fmt::format("the file has over {} values, the limit for its kind", most_values_));
  }

  bool open() {
    keys_.emplace_back();
    if (keys_.size() > kDeepestJson)
      throw Error(fmt::format("the file nests over {} deep", kDeepestJson));
    return count();
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  std::size_t most_values_;
  std::size_t values_ = 0;
  std::vector<std::set<std::string>> keys_;  // of each object or list that is open
};

json parse_json(const std::filesystem::path& path, const JsonKind& kind) {
  const std::string text = read_text_file(path, kind.most_bytes);
  try {
    if (trimmed(text).empty()) throw Error("the file is empty");
    Screen screen(kind.most_bytes / kBytesForEachValue);
    json::sax_parse(text, &screen, json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
  } catch (const Error& error) {
    throw Error(error.what(), path.string(), kind.hint);
  }
  return json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace

struct JsonPart::File {
  std::string path;
  JsonKind kind;
  json root;
};

JsonPart::JsonPart(std::shared_ptr<const File> file, const nlohmann::json& json, std::string path)
    : file_(std::move(file)), json_(&json), path_(std::move(path)) {}

JsonPart JsonPart::read(const std::filesystem::path& path, const JsonKind& kind) {
  const auto file = std::make_shared<const File>(File{path.string(), kind, parse_json(path, kind)});
  return {file, file->root, ""};
}

JsonPart JsonPart::child(const std::string& key, const nlohmann::json& json) const {
  return {file_, json, path_.empty() ? key : path_ + "." + key};
}

std::optional<JsonPart> JsonPart::member(std::string_view key) const {
  if (!json_->is_object()) fail("must be an object");
  std::optional<JsonPart> found;
  for (const auto& [name, value] : json_->get_ref<const json::object_t&>()) {
    if (to_lower(trimmed(name)) != key) continue;
    if (found) fail(fmt::format("has '{}' twice, in different spellings", key));
    found = child(name, value);
  }
  return found;
}

std::optional<JsonPart> JsonPart::find(std::string_view key) const {
  std::optional<JsonPart> found = member(key);
  if (found && found->is_null()) found.reset();
  return found;
}

JsonPart JsonPart::at(std::string_view key) const {
  std::optional<JsonPart> found = member(key);
  if (!found) fail(fmt::format("lacks '{}'", key));
  return std::move(*found);
}

std::vector<std::pair<std::string, JsonPart>> JsonPart::members() const {
  if (!json_->is_object()) fail("must be an object");
  std::vector<std::pair<std::string, JsonPart>> parts;
  for (const auto& [name, value] : json_->get_ref<const json::object_t&>())
    parts.emplace_back(name, child(name, value));
  return parts;
}

std::vector<JsonPart> JsonPart::items() const {
  if (!is_list()) fail("must be a list");
  std::vector<JsonPart> parts;
  parts.reserve(json_->size());
  for (const json& item : *json_)
    parts.push_back({file_, item, fmt::format("{}[{}]", path_, parts.size())});
  return parts;
}

bool JsonPart::is_null() const { return json_->is_null(); }
bool JsonPart::is_text() const { return json_->is_string(); }
bool JsonPart::is_list() const { return json_->is_array(); }

const std::string& JsonPart::text() const {
  if (!is_text()) fail("must be text, in quotes");
  return json_->get_ref<const std::string&>();
}

std::vector<std::string> JsonPart::texts() const { return transformed(items(), &JsonPart::text); }

double JsonPart::number() const {
  if (!json_->is_number()) fail("must be a number");
  return json_->get<double>();
}

std::int64_t JsonPart::integer() const {
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (!json_->is_number_integer() ||
      (json_->is_number_unsigned() && json_->get<std::uint64_t>() > kLargest)) {
    fail("must be a whole number of 64 bits at most");
  }
  return json_->get<std::int64_t>();
}

void JsonPart::require_schema(std::string_view kind) const {
  const std::string written = std::to_string(at("schema").integer());
  naming(file_->path, [&] { require_known_schema(kind, written); });
}

void JsonPart::fail(std::string_view problem) const {
  throw Error(
      fmt::format("this is not {}: {} {}", file_->kind.name, path_.empty() ? "it" : path_, problem),
      file_->path, file_->kind.hint);
}

}  // namespace opfit
