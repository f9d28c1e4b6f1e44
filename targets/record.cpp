#include "targets/record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <string_view>

#include "core/base/json_file.h"
#include "core/base/text.h"

namespace opfit {
namespace {

ToolAnswer read_answer(const std::string& text, const JsonPart& place) {
  constexpr auto kKinds =
      std::to_array<std::string_view>({"fits", "doubt", "split", "fails", "crash"});
  std::istringstream words(text.substr(0, text.find(": ")));
  std::string first;
  words >> first;
  const auto* const kind = std::ranges::find(kKinds, first);
  if (kind == kKinds.end())
    place.fail(fmt::format("has the answer '{}', and not {}", first, fmt::join(kKinds, ", ")));
  return {static_cast<ToolAnswer::Kind>(kind - kKinds.begin()),
          {std::istream_iterator<std::string>(words), {}},
          std::string(trimmed(text))};
}

std::vector<ToolAnswer> read_answers(const std::string& text, std::size_t targets,
                                     const JsonPart& place) {
  std::vector<ToolAnswer> answers;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, '|');)
    answers.push_back(read_answer(part, place));
  if (answers.size() == 1) return {targets, answers.front()};
  if (answers.size() != targets) place.fail("needs one answer, or one for each target");
  return answers;
}

Probe read_probe(const JsonPart& entry, std::size_t targets, const std::string& file) {
  const std::string& name = entry.at("name").text();
  Probe probe{.model = {.form = Document::Form::kMap, .place = fmt::format("{}: {}", file, name)}};
  for (const auto& [key, value] : entry.members()) {
    if (key == "answer") {
      probe.cases.push_back({name, "", read_answers(value.text(), targets, value)});
    } else if (key == "answers") {
      for (const auto& [text, cases] : value.members()) {
        const std::vector<ToolAnswer> answers = read_answers(text, targets, value);
        for (const std::string& each : cases.texts())
          probe.cases.push_back({fmt::format("{}[{}]", name, each), each, answers});
      }
    } else {
      probe.model.add_entry(text_entry(key, value.text(), probe.model));
    }
  }
  if (probe.cases.empty()) entry.fail("lacks 'answer'");
  return probe;
}

}  // namespace

ToolRecord read_record(const std::filesystem::path& path) {
  constexpr JsonKind kRecord{.name = "a record",
                             .hint = "Ask the tool again; docs/evidence.md has the format.",
                             .most_bytes = 16 << 20};
  const JsonPart root = JsonPart::read(path, kRecord);
  root.require_schema("record");
  ToolRecord record{root.at("tool").text(), root.at("targets").texts()};
  for (const JsonPart& entry : root.at("probes").items())
    record.probes.push_back(read_probe(entry, record.targets.size(), path.string()));
  return record;
}

}  // namespace opfit
