// JSON files that opfit reads. Every part knows its path, so that any mistake can be placed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace opfit {

struct JsonKind {
  const char* name;  // "a plan"
  const char* hint;  // for a file that is not one
  std::size_t most_bytes;
};

// Asking for another form than it has throws.
class JsonPart {
 public:
  // Comments are allowed. Throws on a syntax error, a duplicate key, or a file past a limit.
  static JsonPart read(const std::filesystem::path& path, const JsonKind& kind);

  // Keys match in any letter case. A member that is null is not found.
  std::optional<JsonPart> find(std::string_view key) const;
  JsonPart at(std::string_view key) const;
  std::vector<std::pair<std::string, JsonPart>> members() const;
  std::vector<JsonPart> items() const;

  bool is_null() const;
  bool is_text() const;
  bool is_list() const;
  const std::string& text() const;
  std::vector<std::string> texts() const;
  double number() const;
  std::int64_t integer() const;

  // Throws unless its member `schema` is a version that this release reads.
  void require_schema(std::string_view kind) const;
  // `problem` follows this part's path, as in "must be text".
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  struct File;

  JsonPart(std::shared_ptr<const File> file, const nlohmann::json& json, std::string path);
  std::optional<JsonPart> member(std::string_view key) const;
  JsonPart child(const std::string& key, const nlohmann::json& json) const;

  std::shared_ptr<const File> file_;
  const nlohmann::json* json_;
  std::string path_;  // "subgraphs[0].file"; empty for the root
};

}  // namespace opfit
