#include "cli/output_paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/standard_output.h"
#include "gate/patterns.h"
#include "model/load.h"

namespace opfit {

bool ends_with_any(const std::string& path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(
      endings, [lower = to_lower(path)](std::string_view end) { return lower.ends_with(end); });
}

bool is_same_file(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty()) return one == other;
  std::error_code ignored;
  return std::filesystem::equivalent(one, other, ignored) || real_path(one) == real_path(other);
}

void protect_file(const std::string& output, const std::string& input, std::string_view what) {
  if (input.empty() || !is_same_file(output, input)) return;
  throw Error(fmt::format("writing there would overwrite the {}", what), output,
              "Choose another file with -o.");
}

void protect_weights(const std::string& output, const Graph& graph) {
  if (output.empty()) return;
  for (const std::filesystem::path& file : weight_files(graph))
    protect_file(output, file, "model's weights");
}

void protect_input_data(const std::string& output, const InputOptions& options) {
  // A name and a path may both hold '='.
  for (std::string flag : options.flags) {
    protect_file(output, flag, "input");
    for (std::size_t equals = 0; (equals = flag.find('=')) != std::string::npos;)
      protect_file(output, flag.erase(0, equals + 1), "input");
  }
}

void require_folder_name(const std::string& output, const std::string& hint) {
  std::error_code ignored;
  if (output != "-" && std::filesystem::is_directory(output, ignored)) return;
  if (means_standard_output(output) || ends_with_any(output, {".json", ".txt", ".html", ".onnx"}))
    throw Error("-o takes a folder here, and this looks like a file", output, hint);
}

}  // namespace opfit
