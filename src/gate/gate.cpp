#include "gate/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "gate/patterns.h"
#include "model/load.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

auto tied(const InputSizes& sizes) { return std::tie(sizes.shapes, sizes.dims); }

bool has_dimension(const NamedType& input, const std::string& symbol) {
  return input.type.dims && std::ranges::count(*input.type.dims, symbol, &Dim::symbol) > 0;
}

// Sizes may be given for many models at once, so each model takes the names that it has.
std::vector<InputSizes> sizes_for(const Settings& settings, const std::vector<NamedType>& inputs,
                                  auto& uses) {
  const auto own_part = [&](const SizeSet& shapes, const SizeSet& dims) {
    InputSizes sizes;
    for (const auto& [name, shape] : shapes.sizes.shapes) {
      const bool is_own = name.empty() || std::ranges::count(inputs, name, &NamedType::name) > 0;
      uses[{shapes.place, "an input", name}] |= is_own;
      if (is_own) sizes.shapes[name] = shape;
    }
    for (const auto& dim : dims.sizes.dims) {
      const bool is_own = std::ranges::any_of(
          inputs, [&](const NamedType& input) { return has_dimension(input, dim.first); });
      uses[{dims.place, "a dimension", dim.first}] |= is_own;
      if (is_own) sizes.dims.insert(dim);
    }
    return sizes;
  };
  const std::vector<SizeSet> none(1);
  std::vector<InputSizes> all;
  for (const SizeSet& shapes : settings.shapes.empty() ? none : settings.shapes) {
    for (const SizeSet& dims : settings.dims.empty() ? none : settings.dims) {
      InputSizes sizes = own_part(shapes, dims);
      if (std::ranges::count(all, tied(sizes), tied) == 0) all.push_back(std::move(sizes));
    }
  }
  return all;
}

// A misspelt pattern would raise its rule nowhere. One that lowers a rule fails by itself.
void note_raised_nodes(const Settings& settings, const Layers& layers, auto& uses) {
  for (const Override& one : settings.overrides) {
    if (one.level != Level::kError) continue;
    for (const std::string& pattern : one.nodes) {
      bool& is_used = uses[{one.place, "a layer that matches", pattern}];
      for (LayerId id = 0; id < layers.size() && !is_used; ++id)
        is_used = matches_node(pattern, layers.node(id));
    }
  }
}

std::string input_shapes(const Layers& layers) {
  std::vector<std::string> shapes;
  for (const ValueId input : layers.graph().inputs()) {
    std::vector<std::string> extents;
    for (const Dim& dim : layers.analysis().type(input).dims.value_or(Dims()))
      extents.push_back(dim.size ? std::to_string(*dim.size) : "?");
    shapes.push_back(fmt::format("{}", fmt::join(extents, "x")));
  }
  return fmt::format("{}", fmt::join(shapes, ", "));
}

Baseline baseline_to_start_from(const BaselineUse& use) {
  std::error_code ignored;
  if (use.file.empty()) return {};
  if (use.updates && (!fs::exists(use.file, ignored) || fs::is_empty(use.file, ignored))) return {};
  if (!fs::exists(use.file, ignored))
    throw Error("there is no such baseline", use.file.string(), "Write it with --update-baseline.");
  return read_baseline(use.file);
}

}  // namespace

Gate::Gate(Jobs jobs, const BaselineUse& baseline) : baseline_(baseline), jobs_(std::move(jobs)) {
  Baseline records = baseline_to_start_from(baseline);
  NameUses uses;
  for (const ModelJob& job : jobs_.models) {
    try {
      assess_model(job, uses);
    } catch (const Error& error) {
      const bool is_placed = error.where().starts_with(job.path);
      jobs_.errors.push_back({job.path, is_placed ? error : error.within(job.path)});
    }
  }
  if (errors().empty()) require_names_used(uses);
  for (std::size_t index = 0; index < assessments_.size(); ++index)
    results_.push_back({assessments_[index], sizings_[index].sizes, key_of(index)});

  find_stale(records);
  baseline_.updates = baseline.updates && errors().empty();
  if (baseline_.updates) {
    dropped_ = std::exchange(stale_, {});
    for (const Result& result : results_) records[result.key] = record_of(result.assessment);
  }
  for (std::size_t index = 0; index < results_.size(); ++index) {
    Result& result = results_[index];
    result.judgement = hold_to(result.assessment, *sizings_[index].settings,
                               baseline.file.empty() ? nullptr : &records[result.key]);
  }
}

void Gate::write_updated_baseline(std::ostream& out) const {
  Baseline records = baseline_to_start_from(baseline_);
  for (const RecordKey& key : dropped_) records.erase(key);
  for (const Result& result : results_) records[result.key] = record_of(result.assessment);
  out << baseline_text(records);
}

std::size_t Gate::failures() const {
  return std::ranges::count_if(results_, [](const Result& one) { return !one.judgement.passed(); });
}

std::set<std::string> Gate::target_names() const {
  std::set<std::string> names;
  for (const ModelJob& job : jobs_.models) {
    for (const ModelJob::OnTarget& one : job.targets) names.insert(one.target->name);
  }
  return names;
}

void Gate::assess_model(const ModelJob& job, NameUses& uses) {
  const Graph& graph = graphs_.emplace_back(load_model(job.path));
  const std::vector<NamedType> inputs = declared_inputs(graph);
  std::map<std::tuple<decltype(InputSizes::shapes), decltype(InputSizes::dims)>, const Layers*>
      seen;
  for (const auto& [target, settings] : job.targets) {
    std::set<std::string> shapes;
    for (InputSizes& sizes : sizes_for(settings, inputs, uses)) {
      const Layers*& layers = seen[tied(sizes)];
      if (layers == nullptr)
        layers = &layers_.emplace_back(analyses_.emplace_back(analyse(graph, sizes)));
      if (!shapes.insert(input_shapes(*layers)).second) continue;
      note_raised_nodes(settings, *layers, uses);
      assessments_.push_back(
          assess(job.path, *layers, *target, settings.placement.value_or(Strategy::kVendor)));
      sizings_.push_back({&settings, std::move(sizes)});
    }
  }
}

void Gate::require_names_used(const NameUses& uses) {
  for (const auto& [key, is_used] : uses) {
    const auto& [place, kind, name] = key;
    if (is_used || jobs_.shared_places.contains(place)) continue;
    jobs_.errors.push_back(
        {place.empty() ? jobs_.models.front().path : policy_file(),
         Error(fmt::format("no model that it is given for has {} '{}'", kind, name), place,
               "`opfit inspect MODEL -t TARGET --nodes` names a model's open sizes and its "
               "layers.")});
  }
}

// The model's own name stays, even if it is a link, since tools that store large files repoint it.
RecordKey Gate::key_of(std::size_t index) const {
  const Assessment& assessment = assessments_[index];
  const auto folder_of = [](const fs::path& file) { return real_path("." / file.parent_path()); };
  const fs::path model = folder_of(assessment.model) / fs::path(assessment.model).filename();
  const InputSizes& sizes = sizings_[index].sizes;
  return {printable(model.lexically_relative(folder_of(baseline_.file)).string()),
          printable(assessment.target.name),
          sizes.shapes.empty() && sizes.dims.empty() ? "" : input_shapes(assessment.layers)};
}

// A run of a part of the policy cannot tell what the rest needs, unless the model itself is gone.
void Gate::find_stale(const Baseline& baseline) {
  const bool is_whole = jobs_.is_whole_policy && errors().empty();
  std::set<RecordKey> used;
  for (const Result& result : results_) used.insert(result.key);
  for (const auto& [key, record] : baseline) {
    std::error_code ignored;
    const bool is_gone = !fs::exists(baseline_.file.parent_path() / key.model, ignored);
    if (!used.contains(key) && (is_gone || is_whole)) stale_.push_back(key);
  }
}

}  // namespace opfit
