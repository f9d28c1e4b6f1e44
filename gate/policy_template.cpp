#include "gate/policy_template.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gate/patterns.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

// fmt's escapes are YAML's too.
std::string yaml_text(std::string_view text) { return fmt::format("{:?}", text); }

std::string from_folder(const fs::path& folder, const fs::path& path) {
  if (folder.empty()) return path.string();
  return (real_path("." / path.parent_path()) / path.filename())
      .lexically_relative(real_path(folder))
      .string();
}

std::string setting(std::string_view key, const std::string& value, std::string_view example,
                    std::string_view remark) {
  const std::string line =
      value.empty() ? fmt::format("# {}: {}", key, example) : fmt::format("{}: {}", key, value);
  return fmt::format("{:<34}  # {}\n", line, remark);
}

std::string flow_map(const std::vector<std::string>& entries) {
  return entries.empty() ? "" : fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::string shapes_text(const Settings& settings) {
  std::vector<std::string> entries;
  for (const SizeSet& set : settings.shapes) {
    for (const auto& [name, shape] : set.sizes.shapes) {
      const std::string extents = fmt::format("[{}]", fmt::join(shape, ", "));
      if (name.empty() && set.sizes.shapes.size() == 1 && !shape.empty()) return extents;
      entries.push_back(fmt::format("{}: {}", yaml_text(name), extents));
    }
  }
  return flow_map(entries);
}

std::string size_lines(const Settings& settings) {
  std::vector<std::string> dims;
  for (const SizeSet& set : settings.dims) {
    for (const auto& [name, size] : set.sizes.dims)
      dims.push_back(fmt::format("{}: {}", yaml_text(name), size));
  }
  return setting("dims", flow_map(dims), "{batch: 1}", "or a list of such maps, to check each") +
         setting("shapes", shapes_text(settings), "{images: 1x3x640x640}", "likewise");
}

std::string limit_lines(const Settings& settings) {
  constexpr auto kExamples = std::to_array({"1", "95%", "2 MB", "30", "512KiB", "2MB"});
  constexpr auto kRemarks =
      std::to_array({"on the target", "its share of the compute", "that cross between the devices",
                     "for one run", "at the peak", "of constants"});
  std::string lines;
  for (std::size_t index = 0; index < kMetrics.size(); ++index) {
    const auto found = settings.limits.find(kMetrics[index].metric);
    const bool is_set = found != settings.limits.end() && found->second;
    lines += setting(kMetrics[index].key, is_set ? fmt::format("{}", *found->second) : "",
                     kExamples[index], kRemarks[index]);
  }
  return lines;
}

constexpr std::string_view kRest = R"(# on_target: {ops: [Conv], nodes: ["/backbone/*"]}
# rules:
#   quant.float-island: error
#   perf.fallback-faster: {level: waived, reason: The CPU is busy with other work}

# Paths start at this file's folder. An entry may have any of the settings above:
#   - {path: models/detector.onnx, max_subgraphs: 2}
models:
)";

// A pattern that matches nothing is an error, so only the formats that are there get one.
std::string patterns_for(const fs::path& folder) {
  const auto has = [&](const std::string& pattern) {
    return !matching_files(folder, pattern).empty();
  };
  const bool has_tflite = has("**/*.tflite");
  return std::string(!has_tflite || has("**/*.onnx") ? "  - \"**/*.onnx\"\n" : "") +
         (has_tflite ? "  - \"**/*.tflite\"\n" : "");
}

}  // namespace

std::string policy_template(const fs::path& file, const Request& request) {
  const Settings& settings = request.settings;
  const fs::path folder = file.parent_path();
  std::vector<std::string> targets;
  for (const Placed& target : settings.targets) {
    std::error_code ignored;
    const bool is_spec = fs::is_regular_file(target.text, ignored);
    targets.push_back(yaml_text(is_spec ? from_folder(folder, target.text) : target.text));
  }
  std::string text =
      "# What `opfit check` demands. Error findings, blocked nodes and a model with nothing "
      "on the\n"
      "# target fail in any case.\nschema: 1\n";
  text += setting("targets", targets.empty() ? "" : fmt::format("[{}]", fmt::join(targets, ", ")),
                  "[NAME]", "`opfit targets list` shows them");
  const char* placement = settings.placement == Strategy::kFastest  ? "fastest"
                          : settings.placement == Strategy::kSingle ? "single"
                                                                    : "";
  text += setting("placement", placement, "fastest", "or single; by default, vendor");
  text += size_lines(settings) + "\n" + limit_lines(settings) + std::string(kRest);
  for (const std::string& model : request.models)
    text += fmt::format("  - {}\n", yaml_text(from_folder(folder, model)));
  return request.models.empty() ? text + patterns_for(folder) : text;
}

}  // namespace opfit
