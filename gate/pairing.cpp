#include "gate/pairing.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <tuple>

namespace opfit {
namespace {

namespace fs = std::filesystem;

// A model that is renamed may have been worked on a little too.
constexpr double kLeastSharedLayers = 0.75;
constexpr double kMostDrift = 0.1;

bool is_close(double one, double other) {
  return std::abs(one - other) <= kMostDrift * std::max(one, other);
}

// Names are left out, and so is what is about the whole model, which goes with estimates.
std::size_t digest_of_marks(const Record& record) {
  std::size_t digest = 0;
  for (const Mark& mark : record.marks) {
    if (mark.is_finding && mark.op.empty()) continue;
    digest += std::hash<std::string>{}(
        mark.is_finding ? mark.rule : mark.op + '\n' + mark.shape + '\n' + mark.between);
  }
  return digest;
}

// When a folder moves, each record is compared with each, so what that takes is made once.
struct Contender {
  Contender(const RecordKey& its_key, const Record& its_record)
      : key(its_key), record(its_record), path(key.model), marks(digest_of_marks(record)) {}

  const RecordKey& key;
  const Record& record;
  fs::path path;
  std::size_t marks;
};

// All that there is to go by in a record without a profile.
bool fares_alike(const Contender& before, const Contender& now) {
  const auto is_same = [&](Metric metric) {
    return before.record.figures.at(metric) == now.record.figures.at(metric);
  };
  const std::optional<double> was = before.record.figures.at(Metric::kEstimatedMs);
  const std::optional<double> is = now.record.figures.at(Metric::kEstimatedMs);
  return before.marks == now.marks && is_same(Metric::kSubgraphs) &&
         is_same(Metric::kBoundaryBytes) && (!was || !is || is_close(*was, *is));
}

// From 0 to 1: how many of the two models' layers they have in common.
double shared_layers(const Profile& one, const Profile& other) {
  double in_both = 0;
  double in_each = 0;
  for (const auto& [op, count] : other.layers) in_each += static_cast<double>(count);
  for (const auto& [op, count] : one.layers) {
    in_each += static_cast<double>(count);
    if (const auto same = other.layers.find(op); same != other.layers.end())
      in_both += static_cast<double>(std::min(count, same->second));
  }
  return in_each > in_both ? in_both / (in_each - in_both) : 1;
}

// From 0, for another model, to 1.
double resemblance(const Contender& before, const Contender& now) {
  if (!before.record.profile) return fares_alike(before, now) ? 1 : 0;
  const Profile& was = *before.record.profile;
  const Profile& is = *now.record.profile;
  if (was.inputs != is.inputs || !is_close(was.macs, is.macs)) return 0;
  const double shared = shared_layers(was, is);
  return shared >= kLeastSharedLayers ? shared : 0;
}

// How many of their last folders and names two paths share.
std::ptrdiff_t common_ending(const fs::path& one, const fs::path& other) {
  const auto ones = one | std::views::reverse;
  return std::distance(ones.begin(), std::ranges::mismatch(ones, other | std::views::reverse).in1);
}

std::set<std::string> models_of(const Baseline& records) {
  std::set<std::string> models;
  for (const auto& [key, record] : records) models.insert(key.model);
  return models;
}

struct Renaming {
  // Variants of one model are told apart by their names, their numbers and how they fare.
  std::tuple<std::ptrdiff_t, double, bool, bool> merit;
  const std::string* old_name;
  const std::string* new_name;
};

// Of `abandoned` models, to names that the baseline lacks. The likest come first.
std::vector<Renaming> possible_renamings(const Baseline& baseline, const Baseline& run,
                                         const std::set<std::string>& abandoned) {
  const std::set<std::string> recorded = models_of(baseline);
  std::vector<Contender> newcomers;
  for (const auto& [key, now] : run) {
    if (!recorded.contains(key.model)) newcomers.emplace_back(key, now);
  }
  std::vector<Renaming> found;
  for (const auto& [key, record] : baseline) {
    if (!abandoned.contains(key.model)) continue;
    const Contender before(key, record);
    for (const Contender& now : newcomers) {
      const double likeness = now.key.target == key.target ? resemblance(before, now) : 0;
      if (likeness == 0) continue;
      const bool has_its_numbers =
          record.profile && record.profile->is_quantized == now.record.profile->is_quantized;
      const std::tuple merit{common_ending(before.path, now.path), likeness, has_its_numbers,
                             fares_alike(before, now)};
      found.push_back({merit, &key.model, &now.key.model});
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Renaming::merit);
  return found;
}

// What counts is the sizes that the model has, wherever they were fixed.
std::optional<RecordKey> record_for(const Baseline& baseline, const RecordKey& key,
                                    const Record& now) {
  const std::string& inputs = now.profile->inputs;
  const auto has_these_inputs = [&](const RecordKey& one) {
    const auto found = baseline.find(one);
    if (found == baseline.end()) return false;
    const std::optional<Profile>& profile = found->second.profile;
    return one.sizes == inputs ||
           (profile ? profile->inputs == inputs
                    : one == key || fares_alike({one, found->second}, {key, now}));
  };
  RecordKey other{key.model, key.target, key.sizes.empty() ? inputs : ""};
  if (!has_these_inputs(key) && has_these_inputs(other)) return other;
  return baseline.contains(key) ? std::optional(key) : std::nullopt;
}

}  // namespace

Pairing pair_records(const Baseline& baseline, const Baseline& run, const fs::path& folder,
                     bool is_whole) {
  const std::set<std::string> checked = models_of(run);
  std::set<std::string> abandoned;  // models that no one will ask for by that name
  for (const std::string& model : models_of(baseline)) {
    std::error_code ignored;
    if (!checked.contains(model) && (is_whole || !fs::exists(folder / model, ignored)))
      abandoned.insert(model);
  }
  Pairing pairing;
  std::map<std::string, std::string> old_names;  // by the new ones
  for (const auto& [merit, old_name, new_name] : possible_renamings(baseline, run, abandoned)) {
    if (old_names.contains(*new_name) || abandoned.erase(*old_name) == 0) continue;
    old_names[*new_name] = *old_name;
    pairing.new_names[*old_name] = *new_name;
  }
  std::set<RecordKey> used;
  for (const auto& [key, record] : run) {
    RecordKey former = key;
    if (old_names.contains(key.model)) former.model = old_names.at(key.model);
    if (const std::optional<RecordKey> found = record_for(baseline, former, record))
      used.insert(pairing.recorded_as[key] = *found);
  }
  for (const auto& [key, record] : baseline) {
    if (!used.contains(key) && (is_whole || abandoned.contains(key.model)))
      pairing.stale.push_back(key);
  }
  return pairing;
}

Baseline updated(Baseline baseline, const Baseline& run, const Pairing& pairing) {
  for (const RecordKey& key : pairing.stale) baseline.erase(key);
  for (const auto& [key, former] : pairing.recorded_as) baseline.erase(former);
  Baseline result = run;
  Baseline renamed;
  for (auto& [key, record] : baseline) {
    const auto new_name = pairing.new_names.find(key.model);
    if (new_name == pairing.new_names.end()) {
      result.emplace(key, std::move(record));
    } else {
      renamed.emplace(RecordKey{new_name->second, key.target, key.sizes}, std::move(record));
    }
  }
  // Last, since another run may have recorded the model under its new name meanwhile.
  result.merge(renamed);
  return result;
}

}  // namespace opfit
