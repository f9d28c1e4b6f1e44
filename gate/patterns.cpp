#include "gate/patterns.h"

#include <fnmatch.h>

#include "core/base/input_file.h"
#include "core/base/sort_unique.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

bool has_wildcards(const std::string& text) {
  return text.find_first_of("*?[") != std::string::npos;
}

bool matches(const std::string& pattern, const std::string& name, int flags = 0) {
  return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), flags) == 0;
}

std::vector<fs::path> children_matching(const fs::path& folder, const std::string& pattern) {
  std::vector<fs::path> children;
  std::error_code not_a_folder;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, not_a_folder)) {
    const fs::path name = entry.path().filename();
    if (matches(pattern, name.string(), FNM_PERIOD)) children.push_back(folder / name);
  }
  return children;
}

std::vector<fs::path> folders_from(const fs::path& top) {
  std::vector<fs::path> folders{top};
  for (std::size_t next = 0; next < folders.size(); ++next) {
    for (fs::path& child : children_matching(folders[next], "*")) {
      std::error_code ignored;
      if (fs::is_directory(fs::symlink_status(child, ignored))) folders.push_back(std::move(child));
    }
  }
  return folders;
}

// "**.onnx" is "**/*.onnx", as in GitHub's filters. As a plain star it would skip deeper models.
std::vector<std::string> parts_of(const fs::path& pattern) {
  std::vector<std::string> parts;
  for (const fs::path& path : pattern) {
    const std::string part = path.string();
    const bool is_joined = part.starts_with("**") && part != "**";
    if (is_joined) parts.emplace_back("**");
    parts.push_back(is_joined ? part.substr(1) : part);
  }
  if (parts.back() == "**") parts.emplace_back("*");
  return parts;
}

std::vector<fs::path> step(const fs::path& from, const std::string& part) {
  if (part == "**") return folders_from(from);
  return has_wildcards(part) ? children_matching(from, part) : std::vector{from / part};
}

}  // namespace

std::vector<std::string> matching_files(const fs::path& folder, const std::string& pattern) {
  std::error_code ignored;
  if (!has_wildcards(pattern) || fs::exists(folder / pattern, ignored))
    return {(folder / pattern).string()};
  std::vector<fs::path> paths{folder};
  for (const std::string& part : parts_of(pattern)) {
    std::vector<fs::path> deeper;
    for (const fs::path& path : paths)
      std::ranges::move(step(path, part), std::back_inserter(deeper));
    paths = std::move(deeper);
  }
  std::vector<std::string> files;
  for (const fs::path& path : paths) {
    // A broken link stays, to be reported.
    if (is_taken(path) && !fs::is_directory(path, ignored)) files.push_back(path.string());
  }
  sort_unique(files);
  return files;
}

bool matches_node(const std::string& pattern, const Node& node) {
  return matches(pattern, node.name) || matches(pattern, node.origin->module_path);
}

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(path, failure);
  const fs::path real = fs::weakly_canonical(absolute, failure);
  return failure ? absolute.lexically_normal() : real;
}

}  // namespace opfit
