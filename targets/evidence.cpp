#include "targets/evidence.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/text.h"
#include "targets/document.h"
#include "targets/record.h"

namespace opfit {
namespace {

std::size_t counted_answers(const ToolRecord& record, std::size_t target) {
  std::size_t count = 0;
  for (const Probe& probe : record.probes) {
    count += std::ranges::count_if(probe.cases, [&](const Probe::Case& one) {
      return one.answers[target].kind != ToolAnswer::Kind::kCrash;
    });
  }
  return count;
}

bool changes_verdicts(const Document& spec) {
  return std::ranges::any_of(spec.children, [](const Document& entry) {
    return is_one_of(entry.key, {"params", "define", "ops", "unlisted", "patterns", "rules",
                                 "partition", "refusal", "quantizes_to", "computes_in", "kernels"});
  });
}

}  // namespace

void check_evidence(const Document& spec) {
  const Document* evidence = spec.find("evidence");
  if (evidence == nullptr) return;
  evidence->allow_keys({"says", "record", "differs"});
  if (evidence->find("record") == nullptr) evidence->require("says");
}

void tally_record(Document& spec, const std::filesystem::path& folder) {
  check_evidence(spec);
  Document* evidence = spec.find("evidence");
  if (evidence == nullptr || evidence->find("record") == nullptr) return;
  const ToolRecord record = read_record(folder / evidence->require("record").as_text());
  const Document* differs = evidence->find("differs");
  Document tally{.form = Document::Form::kMap, .key = "tally"};
  for (std::size_t index = 0; index < record.targets.size(); ++index) {
    const std::string& target = record.targets[index];
    const std::size_t asked = counted_answers(record, index);
    const std::size_t differing = differs != nullptr ? entries_of(differs->find(target)).size() : 0;
    tally.add_entry(
        {.form = Document::Form::kMap,
         .key = target,
         .children = {text_entry("probes", std::to_string(asked), *evidence),
                      text_entry("agreeing", std::to_string(asked - differing), *evidence)}});
  }
  evidence->erase("differs");
  evidence->add_entry(std::move(tally));
}

void narrow_evidence(Document& parent, const Document& child, bool is_child_built_in) {
  if (child.find("evidence") != nullptr || child.find("follows") != nullptr)
    parent.erase("evidence");
  Document* evidence = parent.find("evidence");
  if (evidence == nullptr || is_child_built_in || !changes_verdicts(child)) return;
  if (evidence->find("changed") == nullptr)
    evidence->add_entry(text_entry("changed", "true", child));
}

Evidence read_evidence(const Document& spec) {
  Evidence result{.tool = spec.text_or("follows", "")};
  const Document* evidence = spec.find("evidence");
  if (evidence == nullptr) return result;
  result.says = evidence->text_or("says", "");
  result.record = evidence->text_or("record", "");
  result.is_changed = evidence->find("changed") != nullptr;
  const Document* tally = evidence->find("tally");
  const Document* own = tally != nullptr ? tally->find(spec.require("name").as_text()) : nullptr;
  for (const Document& asked : own != nullptr ? std::span(own, 1) : entries_of(tally)) {
    if (own == nullptr) result.relatives.push_back(asked.key);
    result.probes += std::stoul(asked.require("probes").as_text());
    result.agreeing += std::stoul(asked.require("agreeing").as_text());
  }
  return result;
}

}  // namespace opfit
