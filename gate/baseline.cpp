#include "gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "core/base/error.h"
#include "core/base/json_file.h"
#include "core/base/schema_version.h"
#include "core/base/text.h"
#include "partition/json.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr JsonKind kBaseline{
    .name = "a baseline",
    .hint = "Restore it, or delete it and write a new one with --update-baseline.",
    .most_bytes = 256 << 20};

Json figure_json(std::optional<double> figure) {
  if (!figure) return nullptr;
  const bool is_whole = std::abs(*figure) < 0x1p63 && *figure == std::floor(*figure);
  return is_whole ? Json(static_cast<std::int64_t>(*figure)) : Json(*figure);
}

Json record_head(const RecordKey& key, const Record& record) {
  Json head{{"model", key.model}, {"target", key.target}, {"sizes", key.sizes}};
  if (const std::optional<Profile>& profile = record.profile) {
    head["profile"] = {{"inputs", profile->inputs},
                       {"numbers", profile->is_quantized ? "quantized" : "float"},
                       {"macs", figure_json(profile->macs)},
                       {"layers", profile->layers}};
  }
  for (const MetricNames& names : kMetrics)
    head[std::string(names.member)] = figure_json(record.figures.at(names.metric));
  return head;
}

Json mark_json(const Mark& mark) {
  Json json{{mark.is_finding ? "finding" : "refusal", mark.rule},
            {"op", mark.op},
            {"at", mark.at},
            {"shape", mark.shape},
            {"between", mark.between}};
  if (mark.also) json["also"] = *mark.also;
  return json;
}

Mark read_mark(const JsonPart& mark) {
  const std::optional<JsonPart> finding = mark.find("finding");
  const std::optional<JsonPart> also = mark.find("also");
  return {.rule = finding ? finding->text() : mark.at("refusal").text(),
          .op = mark.at("op").text(),
          .at = mark.at("at").text(),
          .shape = mark.at("shape").text(),
          .between = mark.at("between").text(),
          .is_finding = finding.has_value(),
          .also = also ? std::optional(also->texts()) : std::nullopt};
}

Profile read_profile(const JsonPart& part) {
  const JsonPart numbers = part.at("numbers");
  if (!is_one_of(numbers.text(), {"quantized", "float"}))
    numbers.fail(R"(must be "quantized" or "float")");
  Profile profile{.inputs = part.at("inputs").text(),
                  .macs = part.at("macs").number(),
                  .is_quantized = numbers.text() == "quantized"};
  for (const auto& [op, count] : part.at("layers").members()) profile.layers[op] = count.integer();
  return profile;
}

Record read_record(const JsonPart& entry) {
  Record record;
  for (const MetricNames& names : kMetrics) {
    const JsonPart figure = entry.at(names.member);
    record.figures[names.metric] = figure.is_null() ? std::nullopt : std::optional(figure.number());
  }
  for (const JsonPart& mark : entry.at("known").items()) record.marks.push_back(read_mark(mark));
  if (const std::optional<JsonPart> profile = entry.find("profile"))
    record.profile = read_profile(*profile);
  return record;
}

}  // namespace

double rounded_as_recorded(double figure) { return std::round(figure * 1e6) / 1e6; }

Record record_of(const Assessment& assessment) {
  Record record{.profile = profile_of(assessment)};
  for (const MetricNames& names : kMetrics) {
    std::optional<double>& figure = record.figures[names.metric] =
        measure(assessment, names.metric);
    if (figure) figure = rounded_as_recorded(*figure);
  }
  for (Trouble& trouble : troubles_of(assessment)) record.marks.push_back(std::move(trouble.mark));
  std::ranges::sort(record.marks);
  return record;
}

Baseline read_baseline(const fs::path& file) {
  const JsonPart root = JsonPart::read(file, kBaseline);
  root.require_schema("baseline");
  Baseline baseline;
  for (const JsonPart& entry : root.at("baseline").items()) {
    const RecordKey key{entry.at("model").text(), entry.at("target").text(),
                        entry.at("sizes").text()};
    if (!baseline.emplace(key, read_record(entry)).second) {
      throw Error(fmt::format("the baseline has {} on {} twice", key.model, key.target),
                  file.string(), kBaseline.hint);
    }
  }
  return baseline;
}

std::string baseline_text(const Baseline& baseline) {
  std::ostringstream out;
  out << R"({"schema": )" << kStoredSchema << R"(, "baseline": [)";
  std::string_view separator = "\n";
  for (const auto& entry : baseline) {
    const std::vector<Mark>& marks = entry.second.marks;
    out << std::exchange(separator, ",\n");
    write_open_object(out, record_head(entry.first, entry.second));
    write_array_member(out, "known", marks.size(),
                       [&](std::size_t index) { return mark_json(marks[index]); });
    out << '}';
  }
  out << "\n]}\n";
  if (std::cmp_greater(out.view().size(), kBaseline.most_bytes)) {
    throw Error(fmt::format("the baseline would pass its limit of {} bytes", kBaseline.most_bytes),
                "", "Divide the models among several policies.");
  }
  return std::move(out).str();
}

}  // namespace opfit
