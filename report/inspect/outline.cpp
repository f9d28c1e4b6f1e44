#include "report/inspect/outline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "advice/flag_text.h"
#include "advice/size_flags.h"
#include "core/base/text.h"
#include "report/amount.h"
#include "report/inspect/time_text.h"
#include "report/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kShownOperators = 6;

std::string cause_title(const Layers& layers, const Cause& cause, std::size_t most_modules) {
  std::string first = describe(layers.node(cause.layers[0]));
  if (cause.layers.size() == 1) return first;
  const std::string ops = operators_of(layers, cause.layers, kShownOperators);
  if (cause.modules.empty()) return fmt::format("{} from {}", ops, first);
  std::vector<std::string_view> paths;
  for (const ModuleGroup& group :
       std::span(cause.modules).first(std::min(cause.modules.size(), most_modules))) {
    paths.emplace_back(group.path);
  }
  const std::size_t others = cause.modules.size() - paths.size();
  return fmt::format("{} in {}{}", ops, fmt::join(paths, ", "),
                     others > 0 ? " and " + counted(others, "more module") : "");
}

// Empty for a cause without convolutions and products.
std::string cause_share(const Price& price, const Cause& cause) {
  using enum Amount::Kind;
  if (cause.macs == 0) return cause.unsized_layers > 0 ? "an unknown share of compute" : "";
  const bool is_rest_sized = cause.unsized_layers == price.unsized_layers();
  if (cause.unsized_layers > 0 && !is_rest_sized) return "an unknown share of compute";
  const Amount::Kind kind = cause.unsized_layers > 0 ? kAtLeast : is_rest_sized ? kWhole : kAtMost;
  const std::string share =
      worded({Amount::Unit::kShare, cause.macs / price.macs, kind}, Phrasing::kWords);
  return (share == "unknown" ? "an unknown share" : share) + " of compute";
}

std::string cause_size(const Assessment& assessment, const Cause& cause) {
  std::vector<std::string> parts{counted(cause.layers.size(), "layer")};
  if (cause.places > 1) parts[0] += fmt::format(" in {} places", cause.places);
  if (!cause.followers.empty())
    parts.push_back(fmt::format("{} more following", cause.followers.size()));
  if (std::string share = cause_share(assessment.price, cause); !share.empty())
    parts.push_back(std::move(share));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> broken_rules(const Assessment& assessment, const Cause& cause) {
  // Operators that the target lacks have a rule each, for their own sources, but read as one.
  std::vector<std::string> missing;
  std::size_t line_of_missing = 0;
  std::vector<std::string> lines;
  for (const Cause::Broken& broken : cause.broken) {
    const bool is_missing = broken.example.rule->id == "op.unsupported" &&
                            broken.example.rule->says == assessment.target.unlisted.refusal.says;
    if (is_missing && missing.empty()) line_of_missing = lines.size();
    if (!is_missing || missing.empty()) lines.push_back(reason_message(assessment, broken.example));
    if (is_missing) missing.insert(missing.end(), broken.ops.begin(), broken.ops.end());
  }
  if (missing.size() > 1) {
    lines[line_of_missing] =
        fmt::format("The {} has none of {}", assessment.target.device, fmt::join(missing, ", "));
  }
  return lines;
}

// A list is split at its commas and trimmed, so a name that this would change gets its own flag.
std::string outputs_flags(const std::vector<std::string_view>& names) {
  const auto survives_a_list = [](std::string_view name) {
    return name.find(',') == std::string_view::npos && trimmed(name) == name;
  };
  if (std::ranges::all_of(names, survives_a_list))
    return flag_text("--outputs", fmt::format("{}", fmt::join(names, ",")));
  std::vector<std::string> flags;
  flags.reserve(names.size());
  for (const std::string_view name : names) flags.push_back(flag_text("--outputs", name));
  return fmt::format("{}", fmt::join(flags, " "));
}

}  // namespace

std::string_view verdict_word(const Assessment& assessment) {
  if (assessment.fails()) return "fails";
  if (assessment.is_undecided()) return "undecided";
  if (assessment.price.fallback_subgraphs == 0) return "fits";
  return assessment.price.target_subgraphs == 0 ? "nothing" : "splits";
}

CauseOutline outline_of(const Assessment& assessment, const Cause& cause,
                        std::size_t most_modules) {
  if (cause.kind == Cause::Kind::kOpenInputSizes) {
    const bool has_blanks = leaves_blanks(assessment.layers.analysis());
    return {.title = "Open input sizes",
            .size = cause_size(assessment, cause),
            .hint = assessment.size_flags + (has_blanks ? ", with your own size for each N" : "")};
  }
  const Cause::Broken& first = cause.broken.front();
  // A model that cannot run has nothing to save.
  const std::string gain =
      cause.gain && cause.kind != Cause::Kind::kBlocked ? gain_sentence(*cause.gain) : "";
  const std::string remedy = remedy_sentence(cause.remedy);
  return {.title = cause_title(assessment.layers, cause, most_modules),
          .size = cause_size(assessment, cause),
          .gain = gain + (gain.empty() || remedy.empty() ? "" : ". ") + remedy,
          .rules = broken_rules(assessment, cause),
          .hint = reason_hint(assessment, first.layer, first.example)};
}

std::string remedy_sentence(const Remedy& remedy) {
  if (remedy.rewrites.empty()) return {};
  return fmt::format("`opfit fix{}` can remove it ({})",
                     remedy.is_approximate ? " --allow approximate" : "",
                     fmt::join(remedy.rewrites, ", "));
}

std::string cut_sentence(const Assessment& assessment) {
  std::vector<std::string_view> names;
  names.reserve(assessment.cut.tensors.size());
  for (const ValueId tensor : assessment.cut.tensors)
    names.emplace_back(assessment.layers.graph().value(tensor).name);
  if (names.empty()) return {};
  return fmt::format("`opfit fix {}` cuts off {} of post-processing, to be done in your own code",
                     outputs_flags(names), counted(assessment.cut.layers, "layer"));
}

std::string verdict_remarks(const Assessment& assessment) {
  const Target& target = assessment.target;
  std::string remarks = cut_sentence(assessment);
  if (!remarks.empty()) remarks += ". ";
  if (assessment.verdicts.assumed_type != DType::kUnknown) {
    remarks +=
        fmt::format("The model is not quantized, so its floats are judged as if they were {}. ",
                    name_of(assessment.verdicts.assumed_type));
  }
  if (target.casts_to != DType::kUnknown && assessment.price.target_subgraphs > 0) {
    remarks +=
        fmt::format("By default the compiler computes float32 in {}. ", name_of(target.casts_to));
  }
  if (target.refusal_is_error && assessment.refused_layers() > 0)
    remarks += "The vendor's tools have no fallback, so each refusal is an error. ";
  return remarks;
}

std::string next_step(const Target& target) {
  const std::string takes =
      target.takes.empty() ? "" : fmt::format(" The vendor's tools take {}.", target.takes);
  return std::string(trimmed(target.next_step + takes));
}

}  // namespace opfit
