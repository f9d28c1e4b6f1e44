#include "gate/policy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/analysis/input_sizes.h"
#include "core/base/text.h"
#include "core/base/transformed.h"
#include "core/model/schema.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using Form = Document::Form;

// Each set of shapes is checked with each set of dimensions.
constexpr std::size_t kMostSizeSets = 256;

// One item may stand for a list of one. An empty list would check nothing, in silence.
std::span<const Document> items_of(const Document* field) {
  if (field == nullptr) return {};
  if (field->form != Form::kText && field->children.empty())
    field->fail(fmt::format("'{}' is empty", field->key), "Fill it in, or remove it.");
  return field->form == Form::kList ? std::span(field->children) : std::span(field, 1);
}

std::vector<std::string> texts_of(const Document* field) {
  return transformed(items_of(field), &Document::as_text);
}

std::vector<Placed> read_targets(const Document* field, const fs::path& folder) {
  std::vector<Placed> targets;
  for (const Document& item : items_of(field)) {
    for (const std::string& word : item.as_words()) {
      std::error_code ignored;
      const fs::path file = folder / word;
      const bool is_spec = file.has_extension() && fs::is_regular_file(file, ignored);
      targets.push_back({is_spec ? file.string() : word, item.place});
    }
  }
  return targets;
}

Shape read_shape(const Document& field) {
  // YAML reads {x: 1,3,8} as three entries.
  if (field.form == Form::kNull && parse_extent(field.key)) {
    field.fail(fmt::format("'{}' has no value", field.key),
               "Between braces, a value that holds commas needs quotes.");
  }
  const std::string text = fmt::format(
      "{}", fmt::join(field.form == Form::kList ? field.as_words() : texts_of(&field), "x"));
  const std::optional<Shape> shape = parse_shape(text);
  if (!shape || !element_count(*shape)) {
    field.fail(fmt::format("'{}' is {}", text, shape ? "too large" : "not a shape"),
               "Give a number for every dimension, as in 'images: 1x3x224x224'.");
  }
  return *shape;
}

std::span<const Document> size_sets_of(const Document* field) {
  const std::span<const Document> sets = items_of(field);
  if (sets.size() > kMostSizeSets) {
    field->fail(fmt::format("'{}' has over {} sets of sizes", field->key, kMostSizeSets),
                "Keep those that the model is deployed at.");
  }
  return sets;
}

// [1, 3, 224, 224] is one shape, and not four.
bool is_list_of_extents(const Document* field) {
  const auto is_extent = [](const Document& item) { return parse_extent(item.text).has_value(); };
  return field != nullptr && std::ranges::all_of(items_of(field), is_extent);
}

std::vector<SizeSet> read_shapes(const Document* field) {
  std::vector<SizeSet> sets;
  for (const Document& item :
       is_list_of_extents(field) ? std::span(field, 1) : size_sets_of(field)) {
    InputSizes& sizes = sets.emplace_back(SizeSet{.place = item.place}).sizes;
    if (item.form != Form::kMap) {
      sizes.shapes[""] = read_shape(item);
      continue;
    }
    for (const Document& input : item.entries()) sizes.shapes[input.key] = read_shape(input);
  }
  return sets;
}

std::vector<SizeSet> read_dims(const Document* field) {
  std::vector<SizeSet> sets;
  for (const Document& item : size_sets_of(field)) {
    InputSizes& sizes = sets.emplace_back(SizeSet{.place = item.place}).sizes;
    for (const Document& dim : item.entries()) {
      const std::optional<std::int64_t> extent = parse_extent(dim.as_text());
      if (!extent) dim.fail(fmt::format("'{}' is not a size", dim.text), "Write 'batch: 1'.");
      sizes.dims[dim.key] = *extent;
    }
  }
  return sets;
}

std::vector<std::string> read_operators(const Document* field) {
  std::vector<std::string> ops;
  for (const Document& item : items_of(field)) {
    for (const std::string& op : item.as_words()) {
      if (!is_standard_operator(op) && op.find('.') == std::string::npos) {
        item.fail(fmt::format("'{}' is not an ONNX operator", op),
                  did_you_mean(op, standard_operators()) +
                      " Any other needs its domain, as in com.microsoft.FusedConv.");
      }
      ops.push_back(op);
    }
  }
  return ops;
}

Override read_override(const std::string& id, const Document& item) {
  const bool is_map = item.form == Form::kMap;
  if (is_map) item.allow_keys({"level", "reason", "nodes"});
  const Document& level = is_map ? item.require("level") : item;
  Override result{id, static_cast<Level>(level.as_choice({"error", "warning", "waived"})),
                  item.text_or("reason", ""), texts_of(item.find("nodes")), item.place};
  if (result.level != Level::kError && result.reason.empty()) {
    item.fail(fmt::format("'{}' is set to '{}' with no reason", id, level.text),
              fmt::format("Write '{}: {{level: {}, reason: ...}}'.", id, level.text));
  }
  return result;
}

std::vector<Override> read_overrides(const Document* field) {
  std::vector<Override> overrides;
  for (const Document& rule : entries_of(field)) {
    for (const Document& item : items_of(&rule)) overrides.push_back(read_override(rule.key, item));
  }
  return overrides;
}

void allow_settings_and(const Document& map, const auto... keys) {
  map.refuse_split_numbers();
  map.allow_keys({keys..., "targets", "placement", "shapes", "dims", "max_subgraphs",
                  "min_mac_coverage", "max_boundary_bytes", "max_estimated_ms", "max_ram",
                  "max_flash", "on_target", "rules"});
}

Settings read_settings(const Document& map, const fs::path& folder) {
  Settings settings{.targets = read_targets(map.find("targets"), folder),
                    .shapes = read_shapes(map.find("shapes")),
                    .dims = read_dims(map.find("dims")),
                    .overrides = read_overrides(map.find("rules"))};
  if (const Document* field = map.find("placement"))
    settings.placement = static_cast<Strategy>(field->as_choice({"vendor", "fastest", "single"}));
  for (const MetricNames& names : kMetrics) {
    if (const Document* field = map.find(names.key)) {
      settings.limits[names.metric] =
          field->placing_errors([&] { return parse_limit(names.metric, field->as_text()); });
    }
  }
  if (const Document* field = map.find("on_target")) {
    if (field->form != Form::kMap || field->children.empty())
      field->fail("'on_target' needs 'ops' or 'nodes'", "Write 'on_target: {ops: [Conv]}'.");
    field->allow_keys({"ops", "nodes"});
    settings.target_ops = read_operators(field->find("ops"));
    settings.target_nodes = texts_of(field->find("nodes"));
  }
  return settings;
}

Policy::Entry read_entry(const Document& item, const fs::path& folder) {
  if (item.form != Form::kMap) return {folder, {{item.as_text(), item.place}}};
  allow_settings_and(item, "path");
  const Document* path = item.find("path");
  if (path == nullptr) item.fail("this entry has no 'path'", "Add one, as in 'path: a.onnx'.");
  Policy::Entry entry{.folder = folder, .settings = read_settings(item, folder)};
  for (const std::string& pattern : texts_of(path))
    entry.patterns.push_back({pattern, path->place});
  return entry;
}

}  // namespace

void Settings::overlay(const Settings& later) {
  if (!later.targets.empty()) targets = later.targets;
  if (later.placement) placement = later.placement;
  if (!later.shapes.empty()) shapes = later.shapes;
  if (!later.dims.empty()) dims = later.dims;
  for (const auto& [metric, limit] : later.limits) limits[metric] = limit;
  std::ranges::copy(later.target_ops, std::back_inserter(target_ops));
  std::ranges::copy(later.target_nodes, std::back_inserter(target_nodes));
  std::ranges::copy(later.overrides, std::back_inserter(overrides));
}

Policy read_policy(const fs::path& file) {
  const Document root = read_document(file);
  root.refuse_unknown_schema("policy");
  allow_settings_and(root, "schema", "models", "baseline");
  if (root.find("schema") == nullptr)
    root.fail("the policy has no version", "Add the line 'schema: 1'.");
  const fs::path folder = file.parent_path();
  Policy policy{.file = file.string(), .settings = read_settings(root, folder)};
  if (const Document* baseline = root.find("baseline"))
    policy.baseline = (folder / baseline->as_text()).string();
  for (const Document& item : items_of(root.find("models")))
    policy.models.push_back(read_entry(item, folder));
  return policy;
}

}  // namespace opfit
