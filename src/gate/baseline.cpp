#include "gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/input_file.h"
#include "base/output_files.h"
#include "partition/json.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr int kSchemaVersion = 1;
constexpr const char* kMendIt =
    "Restore it, or delete it and write a new one with --update-baseline.";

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

std::string text_at(const Json& object, const char* key) {
  return object.at(key).get<std::string>();
}

Record read_record(const Json& json) {
  Record record;
  for (const MetricNames& names : kMetrics) {
    const Json& member = json.at(std::string(names.member));
    record.figures[names.metric] =
        member.is_null() ? std::nullopt : std::optional(member.get<double>());
  }
  for (const Json& mark : json.at("known").get_ref<const Json::array_t&>()) {
    const bool is_finding = mark.contains("finding");
    record.marks.push_back({text_at(mark, is_finding ? "finding" : "refusal"), text_at(mark, "op"),
                            text_at(mark, "at"), text_at(mark, "shape"), text_at(mark, "between"),
                            is_finding});
  }
  return record;
}

Baseline read_records(const Json& root, const fs::path& file) {
  if (const int schema = root.at("schema").get<int>(); schema != kSchemaVersion) {
    throw Error(fmt::format("the baseline has schema {}, and this opfit reads schema {}", schema,
                            kSchemaVersion),
                file.string(), "Use a newer opfit.");
  }
  Baseline baseline;
  for (const Json& json : root.at("baseline").get_ref<const Json::array_t&>()) {
    const RecordKey key{text_at(json, "model"), text_at(json, "target"), text_at(json, "sizes")};
    if (!baseline.emplace(key, read_record(json)).second) {
      throw Error(fmt::format("the baseline has {} on {} twice", key.model, key.target),
                  file.string(), kMendIt);
    }
  }
  return baseline;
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
  const MappedFile mapped(file);
  try {
    return read_records(Json::parse(mapped.bytes(), nullptr, true, true), file);
  } catch (const Json::exception& error) {
    if (mapped.bytes().find("\n<<<<<<< ") != std::string_view::npos)
      throw Error("the baseline holds a merge conflict", file.string(), kMendIt);
    const std::string_view cause = error.what();
    throw Error(fmt::format("this is not a baseline: {}", cause.substr(cause.find(' ') + 1)),
                file.string(), kMendIt);
  }
}

void write_baseline(const fs::path& file, const Baseline& baseline) {
  write_file(file, [&](std::ostream& out) {
    out << R"({"schema": )" << kSchemaVersion << R"(, "baseline": [)";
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
  });
}

}  // namespace opfit
