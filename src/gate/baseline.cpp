#include "gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/json_file.h"
#include "base/schema_version.h"
#include "partition/json.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr JsonKind kBaseline{
    .name = "a baseline",
    .hint = "Restore it, or delete it and write a new one with --update-baseline.",
    .most_bytes = 256 << 20};

Json record_head(const RecordKey& key, const Record& record) {
  Json head{{"model", key.model}, {"target", key.target}, {"sizes", key.sizes}};
  for (const MetricNames& names : kMetrics) {
    Json& member = head[std::string(names.member)];
    const std::optional<double> figure = record.figures.at(names.metric);
    if (figure) member = *figure;
    if (figure && *figure < 0x1p63 && *figure == std::floor(*figure))
      member = static_cast<std::int64_t>(*figure);
  }
  return head;
}

Json mark_json(const Mark& mark) {
  return {{mark.is_finding ? "finding" : "refusal", mark.rule},
          {"op", mark.op},
          {"at", mark.at},
          {"shape", mark.shape},
          {"between", mark.between}};
}

Mark read_mark(const JsonPart& mark) {
  const std::optional<JsonPart> finding = mark.find("finding");
  return {.rule = finding ? finding->text() : mark.at("refusal").text(),
          .op = mark.at("op").text(),
          .at = mark.at("at").text(),
          .shape = mark.at("shape").text(),
          .between = mark.at("between").text(),
          .is_finding = finding.has_value()};
}

Record read_record(const JsonPart& entry) {
  Record record;
  for (const MetricNames& names : kMetrics) {
    const JsonPart figure = entry.at(names.member);
    record.figures[names.metric] = figure.is_null() ? std::nullopt : std::optional(figure.number());
  }
  for (const JsonPart& mark : entry.at("known").items()) record.marks.push_back(read_mark(mark));
  return record;
}

}  // namespace

double rounded_as_recorded(double figure) { return std::round(figure * 1e6) / 1e6; }

Record record_of(const Assessment& assessment) {
  Record record;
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
