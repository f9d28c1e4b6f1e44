#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "cli/commands.h"
#include "cli/output_paths.h"
#include "cli/run_inputs.h"
#include "cli/size_options.h"
#include "cli/sqnr_option.h"
#include "cli/standard_output.h"
#include "cli/strategy.h"
#include "core/analysis/size_conflicts.h"
#include "core/base/cores.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/load.h"
#include "core/model/write.h"
#include "report/formats.h"
#include "targets/catalog.h"
#include "transform/fix/fix.h"
#include "transform/fix/remedies.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using rewrites::all_rewrites;
using rewrites::Rewrite;

// For a check, any size that the model takes will do. Most strides divide this one.
constexpr std::int64_t kUsualExtent = 64;

const Rewrite& rewrite_named(const std::string& name) {
  const auto found = std::ranges::find(all_rewrites(), to_lower(trimmed(name)), &Rewrite::id);
  if (found != all_rewrites().end()) return *found;
  std::vector<std::string_view> ids;
  for (const Rewrite& rewrite : all_rewrites()) ids.push_back(rewrite.id);
  throw Error(
      fmt::format("there is no rewrite '{}'", name), "",
      fmt::format("{} The rewrites are {}.", did_you_mean(name, ids), fmt::join(ids, ", ")));
}

std::vector<const Rewrite*> allowed_rewrites(const FixOptions& options) {
  const auto is_allowed = [&](const Rewrite& rewrite) {
    return rewrite.kind != Rewrite::Kind::kApproximate || options.allow == "approximate";
  };
  std::vector<const Rewrite*> allowed;
  for (const Rewrite& rewrite : all_rewrites()) {
    const auto count_in = [&](const std::vector<std::string>& names) {
      return std::ranges::count(names, &rewrite,
                                [](const std::string& name) { return &rewrite_named(name); });
    };
    const bool is_named = count_in(options.only) > 0;
    if (is_named && !is_allowed(rewrite))
      throw Error(fmt::format("the rewrite '{}' is not exact", rewrite.id), "",
                  "Add --allow approximate.");
    if (count_in(options.skip) == 0 && is_allowed(rewrite) && (is_named || options.only.empty()))
      allowed.push_back(&rewrite);
  }
  return allowed;
}

void require_a_job(const FixOptions& options) {
  if (options.output.empty() && !options.is_dry_run)
    throw Error("there is no file to write the result to", "",
                "Name one with -o, or add --dry-run.");
  if (means_standard_output(options.output))
    throw Error("the result and the report cannot share standard output", options.output,
                "Name a file with -o.");
  require_place_for_model(options.output);
  require_usable_sqnr(options.min_sqnr_db);
}

void save(JobFiles& files, const fs::path& path, const Graph& graph) {
  if (file_bytes(graph) <= kMostBytesInOneFile) {
    files.add(path, [&](std::ostream& out) { write_model(out, graph); });
  } else {
    files.claim_folder(fs::absolute(path).parent_path());
    DataFile data(path.filename());
    files.add_to_folder(path.filename(),
                        [&](std::ostream& out) { write_model(out, graph, &data); });
    if (!data.empty())
      files.add_to_folder(data.name(), [&](std::ostream& out) { data.write(out); });
  }
  files.commit();
}

std::vector<Tensor> data_for(const InputOptions& options, const Graph& graph,
                             std::vector<NamedType> inputs) {
  if (come_from_files(options)) return read_inputs(options, inputs);
  for (NamedType& input : inputs) {
    for (std::size_t axis = 0; input.type.dims && axis < input.type.dims->size(); ++axis) {
      Dim& dim = (*input.type.dims)[axis];
      if (!dim.size) dim = {axis == 0 ? 1 : kUsualExtent};
    }
  }
  return random_inputs(inputs, {}, options.seed.value_or(0), input_spans(graph, graph));
}

// A tensor's own name may hold a comma.
std::vector<std::string> output_names(const std::vector<std::string>& typed, const Graph& graph) {
  std::vector<std::string> names;
  for (const std::string& text : typed) {
    if (graph.find_value(text) != kAbsent) {
      names.push_back(text);
      continue;
    }
    for (const auto part : std::views::split(text, ','))
      names.emplace_back(trimmed({part.begin(), part.end()}));
  }
  return names;
}

}  // namespace

void fix_command(JobFiles& files, const FixOptions& options, std::ostream& out) {
  require_a_job(options);
  const std::vector<const Rewrite*> allowed = allowed_rewrites(options);
  const Target target = load_target(options.target);
  const Graph graph = load_model(options.model);
  files.require_unread(options.output);
  const InputSizes sizes = parse_sizes(options.inputs.sizes);
  require_no_conflict(declared_inputs(graph), sizes);
  const FixRequest request{.sizes = sizes,
                           .outputs = output_names(options.outputs, graph),
                           .allowed = allowed,
                           .min_sqnr_db = options.min_sqnr_db,
                           .strategy = strategy_named(options.placement),
                           .inputs =
                               [&](const std::vector<NamedType>& inputs) {
                                 return data_for(options.inputs, graph, inputs);
                               },
                           .threads = usable_cores()};
  const Fix result = [&] {
    try {
      return fix(graph, target, request);
    } catch (const Error& error) {
      throw error.within(options.model);
    }
  }();
  if (!options.is_dry_run) save(files, options.output, result.after->graph);
  Assessment remaining = result.after->assessment;
  add_remedies(remaining);
  write_text(
      out,
      fix_view({result, remaining, graph, options.model, options.is_dry_run ? "" : options.output,
                come_from_files(options.inputs) ? "the given inputs" : "random inputs"}));
}

}  // namespace opfit
