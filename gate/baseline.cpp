#include "gate/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "core/base/error.h"
#include "core/base/json_file.h"
#include "core/base/schema_version.h"
#include "core/base/text.h"
#include "core/ops/quantized_form.h"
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
  for (const auto& [metric, figure] : record.figures)
    head[std::string(kMetrics[static_cast<std::size_t>(metric)].member)] = figure_json(figure);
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
    if (is_memory(names.metric) && !entry.find(names.member)) continue;
    const JsonPart figure = entry.at(names.member);
    record.figures[names.metric] = figure.is_null() ? std::nullopt : std::optional(figure.number());
  }
  for (const JsonPart& mark : entry.at("known").items()) record.marks.push_back(read_mark(mark));
  if (const std::optional<JsonPart> profile = entry.find("profile"))
    record.profile = read_profile(*profile);
  return record;
}

Profile profile_of(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  Profile profile{.inputs = input_shapes(layers),
                  .macs = assessment.price.macs,
                  .is_quantized = layers.is_quantized()};
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!ops::is_conversion(layers.node(id))) ++profile.layers[printable(layers[id].op)];
  }
  return profile;
}

}  // namespace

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
  for (const auto& [key, record] : baseline) {
    out << std::exchange(separator, ",\n");
    write_open_object(out, record_head(key, record));
    write_array_member(out, "known", record.marks, mark_json);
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
