#include "report/compare/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/base/text.h"
#include "report/wording.h"
#include "transform/compare/losses.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNamedUnmatched = 3;

// As much of the end of `path` as tells it from `other`.
std::string short_name(const fs::path& path, const fs::path& other) {
  if (path == other || path.filename() != other.filename()) return path.filename().string();
  fs::path rest;
  auto part = std::ranges::mismatch(path, other).in1;
  for (; part != path.end(); ++part) rest /= *part;
  return rest.string();
}

std::string described(const TensorPlace& place) {
  if (!place.node_index) return fmt::format("'{}'", place.name);
  return fmt::format("'{}' ({}, node {})", place.name, place.op, *place.node_index);
}

std::string drop_text(const ComparedTensor& row) {
  if (!row.agreement.is_measured())
    return fmt::format("{}: {}", described(row.place), note_on(row));
  return fmt::format("{}, from {} to {}", described(row.place), decibels(row.input_sqnr_db),
                     decibels(row.agreement.sqnr_db));
}

std::string unmatched_text(const Unmatched& unmatched) {
  std::vector<std::string> parts;
  for (const TensorPlace& place : unmatched.tensors) {
    if (parts.size() == kNamedUnmatched) break;
    parts.push_back(described(place));
  }
  std::string text = fmt::format("{}{}", fmt::join(parts, ", "),
                                 and_more(unmatched.tensors.size() - parts.size()));
  if (unmatched.folded == 0) return text;
  return fmt::format("{}{}{} that the other model folds into the next", text,
                     text.empty() ? "" : "; ", counted(unmatched.folded, "tensor"));
}

std::string matched_text(const Comparison& comparison) {
  const auto by_name =
      std::ranges::count(comparison.layers, MatchedBy::kName, &ComparedTensor::matched_by);
  return fmt::format("{}: {} by name, {} by structure", counted(comparison.layers.size(), "tensor"),
                     by_name, std::ssize(comparison.layers) - by_name);
}

std::string blank_text(const ComparedTensor& row) {
  return fmt::format("{} in both models, and made from tensors at {}",
                     row.type.elements() > 0 ? "infinite" : "empty", decibels(row.input_sqnr_db));
}

std::string cut_text(const Comparison& comparison) {
  const std::span<const std::string> left_out = comparison.only_in_reference.outputs;
  if (!comparison.is_cut_short || left_out.empty()) return {};
  const auto named = left_out.first(std::min<std::size_t>(left_out.size(), kNamedUnmatched));
  return fmt::format("the model ends inside the reference, and does not give '{}'{}",
                     fmt::join(named, "', '"), and_more(left_out.size() - named.size()));
}

std::string gate_text(const Comparison& comparison, double floor) {
  if (reaches(comparison, floor)) return fmt::format("passed: every output reaches {} dB", floor);
  if (misses_target(comparison)) return "failed: no layer is on the target";
  const ComparedTensor* worst = worst_output(comparison);
  if (worst == nullptr || worst->judged_sqnr_db() >= floor)
    return "failed: not every output could be compared";
  if (worst->agreement.is_blank)
    return fmt::format("failed at '{}': it is {}", worst->place.name, blank_text(*worst));
  const std::string why =
      worst->agreement.is_measured()
          ? fmt::format("{}, under {} dB", decibels(worst->agreement.sqnr_db), floor)
          : note_on(*worst);
  return fmt::format("failed at '{}': {}", worst->place.name, why);
}

std::string emulation_text(const Emulation& emulation) {
  if (emulation.keeps_own_formats) {
    return "Nothing is rounded, since the model is quantized and keeps its own formats. Compare it "
           "with the float model to see what they cost. ";
  }
  if (emulation.type == DType::kUnknown)
    return fmt::format("Nothing is rounded, since {} keeps floats as they are. ", emulation.target);
  if (emulation.target_layers == 0) {
    return fmt::format("Nothing is rounded, since no layer is on {}; `opfit inspect` says why. ",
                       emulation.target);
  }
  const std::string where =
      fmt::format("Of {}, {} are on {} and rounded to {}", counted(emulation.layers, "layer"),
                  emulation.target_layers, emulation.target, name_of(emulation.type));
  if (!is_integer(emulation.type)) return where + ". ";
  return fmt::format(
      "{}, with {} scales. These are fitted to this very input, so a calibrated model will "
      "differ. ",
      where, emulation.scales == Scales::kPowerOfTwo ? "power-of-two" : "affine");
}

}  // namespace

std::string title_of(const Comparison& comparison) {
  const std::string on = comparison.emulation ? " on " + comparison.emulation->target : "";
  const std::string model = short_name(comparison.model, comparison.reference);
  if (comparison.model == comparison.reference) return model + on + " against itself on the CPU";
  return model + on + " against " + short_name(comparison.reference, comparison.model);
}

std::string verdict_of(const Comparison& comparison) {
  const ComparedTensor* worst = worst_output(comparison);
  if (worst == nullptr) return "no output has a counterpart";
  if (misses_target(comparison) && comparison.model == comparison.reference)
    return "no layer is on the target";
  const Agreement& found = worst->agreement;
  if (!found.same_shape) return "an output has another shape";
  if (found.unmatched > 0) return "an output differs in NaN or infinities";
  if (found.nans > 0) return "an output holds NaN in both models";
  if (found.is_blank && worst->judged_sqnr_db() < kInfinity)
    return "an output is " + blank_text(*worst);
  if (found.is_exact()) {
    if (!cut_text(comparison).empty()) return "the two are the same as far as the model goes";
    return lacking_outputs(comparison).empty() ? "the outputs are the same"
                                               : "the outputs that both have are the same";
  }
  return fmt::format("the {}output has an SQNR of {}",
                     comparison.outputs.size() > 1 ? "worst " : "", decibels(found.sqnr_db));
}

std::string decibels(double sqnr_db) {
  if (std::isinf(sqnr_db) && sqnr_db > 0) return "exact";
  constexpr double kShownAsZero = 0.05;
  return fmt::format("{:.1f} dB", std::abs(sqnr_db) < kShownAsZero ? 0 : sqnr_db);
}

std::array<std::string, kFigureTitles.size()> figures_of(const ComparedTensor& row) {
  const Agreement& found = row.agreement;
  if (!found.is_measured()) return {"-", "-", "-", "-"};
  return {decibels(found.sqnr_db), fmt::format("{:.6f}", found.cosine),
          fmt::format("{:.4g}", found.largest_error), fmt::format("{:.4g}", found.largest_value)};
}

std::string note_on(const ComparedTensor& row) {
  if (!row.agreement.same_shape) {
    if (row.type == row.reference_type) return "its items differ in number or shape";
    return fmt::format("{} against {}", to_string(row.type), to_string(row.reference_type));
  }
  if (row.agreement.unmatched > 0) {
    return fmt::format("NaN or infinite on one side in {}",
                       counted(row.agreement.unmatched, "element"));
  }
  if (row.agreement.nans > 0)
    return fmt::format("NaN on both sides in {}", counted(row.agreement.nans, "element"));
  if (!row.is_real && !row.agreement.is_exact())
    return fmt::format("differs in {}", counted(row.agreement.differing, "element"));
  return row.reference == row.place.name ? "" : fmt::format("against '{}'", row.reference);
}

std::vector<Statement> statements_of(const ComparisonReport& report) {
  const Comparison& comparison = report.comparison;
  std::vector<Statement> statements;
  const auto add = [&](std::string_view label, std::string text) {
    if (!text.empty()) statements.push_back({label, std::move(text)});
  };
  for (const ComparedTensor* row : largest_drops(comparison, 1))
    add("largest drop", drop_text(*row));
  if (const ComparedTensor* row = first_difference(comparison))
    add("first difference", described(row->place));
  if (const ComparedTensor* row = first_other_shape(comparison))
    add("first other shape", fmt::format("{}: {}", described(row->place), note_on(*row)));
  add("compared", matched_text(comparison));
  add("only in the model", unmatched_text(comparison.only_in_model));
  add("only in the reference", unmatched_text(comparison.only_in_reference));
  add("cut short", cut_text(comparison));
  add("unmatched outputs", fmt::format("{}", fmt::join(lacking_outputs(comparison), ", ")));
  if (report.min_sqnr_db) add("--min-sqnr", gate_text(comparison, *report.min_sqnr_db));
  return statements;
}

std::string remarks_of(const ComparisonReport& report) {
  std::string remarks;
  if (report.comparison.emulation) remarks = emulation_text(*report.comparison.emulation);
  if (report.seed) {
    remarks += fmt::format(
        "The inputs are random, from seed {}. Formats are made for real data, so give some with "
        "--inputs before you rely on a figure. ",
        *report.seed);
  }
  if (report.avoids_negatives) {
    remarks +=
        "The reference is undefined for some negative inputs, so those that it needs to be "
        "positive lie from 0 to 1, and a difference below 0 would not show there. ";
  }
  return remarks;
}

}  // namespace opfit
