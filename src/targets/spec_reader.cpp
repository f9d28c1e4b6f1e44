#include "targets/spec_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "targets/definitions.h"
#include "targets/fingerprint.h"
#include "targets/rule_reader.h"

namespace opfit {
namespace {

constexpr std::string_view kSchemaVersion = "1";

// `Sub, Div: never` and a plain list of names both become one map for each operator.
void write_out_operators(Document& section) {
  Document ops{.form = Document::Form::kMap, .key = section.key, .place = section.place};
  const bool is_list = section.form == Document::Form::kList;
  for (const Document& entry : is_list ? section.children : section.entries()) {
    Document support = entry;
    if (entry.form != Document::Form::kMap) {
      Document runs = entry;
      if (is_list || entry.form == Document::Form::kNull) {
        runs = {.form = Document::Form::kText, .text = "alone", .place = entry.place};
      }
      runs.key = "runs";
      support = {.form = Document::Form::kMap, .children = {runs}, .place = entry.place};
    }
    const Document names{.form = Document::Form::kText,
                         .text = is_list ? entry.as_text() : entry.key};
    for (const std::string& op : names.as_words()) {
      entry.placing_errors([&] { check_operator(op); });
      if (ops.find(op) != nullptr)
        entry.fail(fmt::format("'{}' is given twice", op), "Remove one of them.");
      support.key = op;
      ops.children.push_back(support);
    }
  }
  section = std::move(ops);
}

OperatorSupport read_support(const Document& entry, const Target& target) {
  OperatorSupport support{
      .refusal = {.hint = entry.text_or("hint", ""), .citation = read_citation(entry)}};
  if (const Document* runs = entry.find("runs")) {
    support.runs = static_cast<Runs>(runs->as_choice({"alone", "fused", "never"}));
  }
  if (const Document* parts = entry.find("expands_to")) {
    support.expands_to = parts->as_words();
    parts->placing_errors([&] { std::ranges::for_each(support.expands_to, check_operator); });
  }
  const bool is_fused = support.runs == Runs::kFused;
  support.refusal.id = is_fused ? "op.unfused" : "op.unsupported";
  support.refusal.says = entry.text_or(
      "says", is_fused ? fmt::format("The {} runs it only fused with a neighbour", target.device)
                       : fmt::format("The {} has no such operator", target.device));
  return support;
}

// An operator is only as supported as what it expands to, at any depth.
void resolve_expansions(Target& target) {
  for (bool changed = true; changed;) {
    changed = false;
    for (auto& [op, support] : target.ops) {
      const auto missing = std::ranges::find_if(support.expands_to, [&](const std::string& part) {
        return target.support(part).runs == Runs::kNever;
      });
      if (support.runs == Runs::kNever || missing == support.expands_to.end()) continue;
      const std::string& deeper = target.support(*missing).missing_part;
      support.missing_part = deeper.empty() ? *missing : deeper;
      support.runs = Runs::kNever;
      support.refusal.id = "op.expansion";
      support.refusal.says =
          fmt::format("It expands to {}, which the {} lacks", support.missing_part, target.device);
      changed = true;
    }
  }
}

void read_operators(const Document& spec, Target& target) {
  for (const Document& entry : spec.require("ops").entries()) {
    entry.allow_keys({"runs", "expands_to", "says", "source", "basis", "hint"});
    target.ops[entry.key] = read_support(entry, target);
  }
  const Document* unlisted = spec.find("unlisted");
  if (unlisted != nullptr) unlisted->allow_keys({"says", "source", "basis", "hint"});
  target.unlisted = read_support(
      unlisted != nullptr ? *unlisted : Document{.place = spec.require("ops").place}, target);
  target.unlisted.runs = Runs::kNever;
  resolve_expansions(target);
}

void assign_rules(Target& target) {
  for (std::size_t index = 0; index < target.rules.size(); ++index) {
    const Rule& rule = target.rules[index];
    if (rule.pattern) continue;
    for (auto& [op, support] : target.ops) {
      const bool is_named = rule.ops.empty() || std::ranges::count(rule.ops, op) > 0;
      if (is_named && std::ranges::count(rule.except, op) == 0 && support.runs != Runs::kNever) {
        support.rules.push_back(index);
      }
    }
  }
}

Target read_heading(const Document& spec) {
  Target target{.name = spec.require("name").as_text(),
                .description = spec.text_or("description", ""),
                .fingerprint = listed_fingerprint(spec),
                .device = spec.text_or("device", "target"),
                .fallback = spec.text_or("fallback", "CPU"),
                .takes = spec.text_or("takes", ""),
                .next_step = spec.text_or("next_step", "")};
  if (const Document* refusal = spec.find("refusal")) {
    target.refusal_is_error = refusal->as_choice({"fallback", "error"}) == 1;
  }
  if (const Document* type = spec.find("quantizes_to")) {
    target.integer_type = type->placing_errors([&] { return element_type_named(type->as_text()); });
  }
  return target;
}

}  // namespace

void prepare_spec(Document& spec) {
  if (spec.form != Document::Form::kMap) {
    spec.fail("this is not a target spec",
              "A spec starts with the lines 'schema: 1' and 'name: ...'.");
  }
  const Document* schema = spec.find("schema");
  if (schema != nullptr && schema->as_text() != kSchemaVersion) {
    schema->fail(fmt::format("the spec has schema {}, and this opfit reads schema {}", schema->text,
                             kSchemaVersion),
                 "Use a newer opfit.");
  }
  spec.allow_keys({"schema",       "name",     "description", "extends",  "abstract",
                   "fingerprint",  "decode",   "device",      "fallback", "refusal",
                   "quantizes_to", "takes",    "next_step",   "params",   "define",
                   "ops",          "unlisted", "patterns",    "rules",    "partition"});
  if (schema == nullptr) spec.fail("the spec has no version", "Add the line 'schema: 1'.");
  spec.require("name");
  if (Document* ops = spec.find("ops")) write_out_operators(*ops);
}

Target read_target(const Document& spec) {
  Target target = read_heading(spec);
  Definitions definitions(spec);
  if (const Document* params = spec.find("params")) {
    for (const Document& entry : params->entries()) {
      target.params.emplace_back(entry.key, definitions.lookup(entry.key)->literal);
    }
  }
  read_operators(spec, target);
  target.fusions = read_fusions(spec.find("patterns"), definitions.vocabulary());
  target.rules = read_rules(spec.find("rules"), definitions.vocabulary());
  target.partition_rules = read_partition_rules(spec.find("partition"), definitions.vocabulary());
  assign_rules(target);
  return target;
}

}  // namespace opfit
