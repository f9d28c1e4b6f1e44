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
  Names left;          // the first results of the layers off the target; of TFLite, the operators
  bool is_split = false;  // whether more than a quantizer is off it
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
    if (assessment.placement.plan.is_on_target(id)) continue;
    const bool converts = layers[id].traits->is(ops::kConversion);
    prediction.is_split = prediction.is_split || !converts;
    if (layers.node(id).is_tflite()) {
      prediction.left.insert(layers.node(id).op);
    } else if (!converts) {
      prediction.left.insert(result_of(id));
    }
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

// A probe in the forms that it is judged in.
struct ProbeModels {
  ProbeModels(const std::string& text, const ToTflite* convert) {
    try {
      Graph graph = parse_model(text);
      if (convert != nullptr) converted.emplace((*convert)(graph));
      if (!converted || !needs_conversion(graph)) written.emplace(std::move(graph));
    } catch (const Error& error) {
      fault = error.what();
    }
  }

  std::optional<Model> written;
  std::optional<Model> converted;  // for a tool that reads TFLite
  std::string fault;               // a probe may be a model that no tool reads
};

class RecordChecker {
 public:
  RecordChecker(const ToolRecord& record, std::vector<Target> targets, const Document* differs,
                const ToTflite& convert)
      : record_(record), targets_(std::move(targets)), convert_(convert), result_{record.tool} {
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
                          .children = {text_entry("each", one.each, notation)},
                          .place = notation.place};
    const bool converts = std::ranges::any_of(targets_, &Target::reads_tflite);
    const ProbeModels models(model_text(notation, values), converts ? &convert_ : nullptr);
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      const ToolAnswer& answer = one.answers[index];
      if (answer.kind == ToolAnswer::Kind::kCrash) continue;
      ++result_.probes;
      const std::string& name = record_.targets[index];
      const std::optional<std::string> other = dissent(models, targets_[index], answer);
      if (!other) {
        ++result_.agreeing;
      } else if (admitted_.erase({name, one.name}) == 0) {
        result_.failures.push_back(fmt::format("{} on {}: the tool says '{}', and the spec {}",
                                               one.name, name, answer.text, *other));
      }
    }
  }

  // What the spec says instead of the answer. If nothing, the probe has shown its rules.
  std::optional<std::string> dissent(const ProbeModels& models, const Target& target,
                                     const ToolAnswer& answer) {
    const std::optional<Model>& asked = models.converted ? models.converted : models.written;
    Prediction prediction =
        asked ? predict(asked->layers, target) : Prediction{.fails = true, .rules = {models.fault}};
    if (!prediction.agrees_with(answer)) return fmt::format("'{}'", prediction.text());
    if (models.converted && models.written) {
      // The two have different nodes, so only their verdicts can be alike.
      Prediction before = predict(models.written->layers, target);
      if (before.fails != prediction.fails ||
          (!before.fails && before.is_split != prediction.is_split))
        return fmt::format("'{}' of the ONNX model", before.text());
      prediction.rules.merge(before.rules);
    }
    shown_.merge(prediction.rules);
    return std::nullopt;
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
  const ToTflite& convert_;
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

std::optional<RecordCheck> check_record(const std::filesystem::path& spec,
                                        const ToTflite& convert) {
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
  return RecordChecker(record, std::move(targets), evidence->find("differs"), convert).run();
}

}  // namespace opfit
