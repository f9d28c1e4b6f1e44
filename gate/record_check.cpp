#include "gate/record_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advice/assessment.h"
#include "core/analysis/model.h"
#include "core/model/load.h"
#include "gate/model_text.h"
#include "targets/catalog.h"
#include "targets/record.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

using Names = std::set<std::string>;

// What opfit says of a probe, in a record's terms.
struct Prediction {
  bool fails = false;
  bool warns = false;  // of anything but speed
  Names left;          // the first results of the layers that are off the target
  Names warned;
  Names rules;

  bool agrees_with(const ToolAnswer& answer) const {
    const Names tensors(answer.tensors.begin(), answer.tensors.end());
    switch (answer.kind) {
      case ToolAnswer::Kind::kFits:
        return !fails && left.empty();
      case ToolAnswer::Kind::kSplit:
        return !fails && left == tensors;
      case ToolAnswer::Kind::kDoubt:
        return fails || !left.empty() || (warns && std::ranges::includes(warned, tensors));
      default:
        return fails;
    }
  }

  std::string text() const {
    const std::string verdict = fails           ? "fails"
                                : !left.empty() ? fmt::format("split {}", fmt::join(left, " "))
                                : warns         ? "doubt"
                                                : "fits";
    return rules.empty() ? verdict : fmt::format("{}: {}", verdict, fmt::join(rules, ", "));
  }
};

Prediction predict(const Layers& layers, const Target& target) {
  const Assessment assessment = assess("", layers, target);
  const auto result_of = [&](LayerId id) {
    const ValueId result = layers.node(id).output(0);
    return result == kAbsent ? "" : layers.graph().value(result).name;
  };
  Prediction prediction{.fails = assessment.fails()};
  for (LayerId id = 0; id < layers.size(); ++id) {
    for (const Reason& reason : assessment.reasons(id)) prediction.rules.insert(reason.rule->id);
    if (!assessment.placement.plan.is_on_target(id) && !layers[id].traits->is(ops::kConversion))
      prediction.left.insert(result_of(id));
  }
  for (const Finding& finding : assessment.findings) {
    const std::string& rule = finding.reason.rule->id;
    prediction.rules.insert(rule);
    if (finding.severity != Severity::kWarning || rule.starts_with("perf.")) continue;
    prediction.warns = true;
    if (finding.layer != kAbsent) prediction.warned.insert(result_of(finding.layer));
  }
  return prediction;
}

class RecordChecker {
 public:
  RecordChecker(const ToolRecord& record, std::vector<Target> targets, const Document* differs)
      : record_(record), targets_(std::move(targets)), result_{record.tool} {
    for (const Document& target : entries_of(differs)) {
      for (const Document& probe : target.entries())
        admitted_.emplace(std::pair{target.key, probe.key}, probe.place);
    }
  }

  RecordCheck run() && {
    for (const Probe& probe : record_.probes) {
      for (const Probe::Case& one : probe.cases) try_case(probe.model, one);
    }
    for (const auto& [key, place] : admitted_) {
      result_.failures.push_back(
          fmt::format("{}: {} does not differ on {}", place, key.second, key.first));
    }
    require_observations();
    return std::move(result_);
  }

 private:
  void try_case(const Document& notation, const Probe::Case& one) {
    const Document values{.form = Document::Form::kMap,
                          .children = {{Document::Form::kText, "each", one.each}},
                          .place = notation.place};
    const std::string text = model_text(notation, values);
    std::optional<Model> model;
    Prediction unread{.fails = true};
    try {
      model.emplace(parse_model(text));
    } catch (const Error& error) {  // a probe may be a model that no tool reads
      unread.rules.insert(error.what());
    }
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (one.answers[index].kind == ToolAnswer::Kind::kCrash) continue;
      count(one, index, model ? predict(model->layers, targets_[index]) : unread);
    }
  }

  void count(const Probe::Case& one, std::size_t target, const Prediction& prediction) {
    ++result_.probes;
    const std::string& name = record_.targets[target];
    if (prediction.agrees_with(one.answers[target])) {
      ++result_.agreeing;
      shown_.insert(prediction.rules.begin(), prediction.rules.end());
    } else if (admitted_.erase({name, one.name}) == 0) {
      result_.failures.push_back(fmt::format("{} on {}: the tool says '{}', and the spec '{}'",
                                             one.name, name, one.answers[target].text,
                                             prediction.text()));
    }
  }

  void require_observations() {
    for (const Target& target : targets_) {
      for (const Rule* rule : target.all_rules()) {
        if (rule->citation.basis == Basis::kObserved && shown_.insert(rule->id).second)
          result_.failures.push_back(rule->id + " is called observed, but no probe shows it");
      }
    }
  }

  const ToolRecord& record_;
  std::vector<Target> targets_;
  std::map<std::pair<std::string, std::string>, std::string> admitted_;  // by target and probe
  Names shown_;
  RecordCheck result_;
};

// The spec itself, a file of that name beside it, or a built-in target.
Target asked_target(const std::string& name, const std::filesystem::path& spec) {
  const std::filesystem::path beside = spec.parent_path() / (name + ".yaml");
  if (is_regular_file(beside)) return load_spec(beside.string());
  Target own = load_spec(spec.string());
  return own.name == name ? own : load_spec(name);
}

}  // namespace

std::optional<RecordCheck> check_record(const std::filesystem::path& spec) {
  const Document file = read_document(spec);
  const Document* evidence = file.find("evidence");
  const Document* name = evidence != nullptr ? evidence->find("record") : nullptr;
  if (name == nullptr) return std::nullopt;
  const ToolRecord record = read_record(spec.parent_path() / name->as_text());
  std::vector<Target> targets;
  for (const std::string& asked : record.targets) {
    targets.push_back(name->placing_errors([&] { return asked_target(asked, spec); }));
    if (targets.back().evidence.tool != record.tool) {
      name->fail(fmt::format("the record is of {}, which {} does not follow", record.tool, asked),
                 fmt::format("Write 'follows: {}', or ask the tool again.", record.tool));
    }
  }
  return RecordChecker(record, std::move(targets), evidence->find("differs")).run();
}

}  // namespace opfit
