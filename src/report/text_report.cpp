#include "report/text_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/text.h"
#include "report/terminal.h"
#include "report/time_report.h"
#include "report/wording.h"

namespace opfit {
namespace {

// What the short report shows at most.
constexpr std::size_t kShownCauses = 4;
constexpr std::size_t kShownRules = 3;
constexpr std::size_t kShownFindings = 3;
constexpr std::size_t kShownOperators = 6;
constexpr std::size_t kShownModules = 2;

constexpr std::string_view kIndent = "     ";

class TextReport {
 public:
  TextReport(std::ostream& out, const Assessment& assessment, bool in_full)
      : out_(out), assessment_(assessment), layers_(assessment.layers), in_full_(in_full) {}

  void write() {
    const std::string model = std::filesystem::path(assessment_.model).filename().string();
    out_ << printable(fmt::format("{} on {}: {}", model, assessment_.target.name,
                                  verdict_sentence(assessment_)))
         << "\n\n";
    write_figures();
    write_time_figures(out_, assessment_);
    write_causes();
    write_time_spent(out_, assessment_, in_full_);
    write_findings();
    if (in_full_) write_nodes();
    if (in_full_) write_spec_figures(out_, assessment_.target);
    write_closing();
  }

 private:
  std::size_t shown(std::size_t count, std::size_t most) const {
    return in_full_ ? count : std::min(count, most);
  }

  void write_figures() {
    const Price& price = assessment_.price;
    const std::size_t unsized = price.unsized_target_layers + price.unsized_fallback_layers;
    std::string compute = unsized > 0 ? "unknown" : "no convolution or matrix product";
    if (price.macs > 0) {
      compute = fmt::format("{:<6} of {}", percentage(price.target_macs / price.macs),
                            with_prefix(price.macs, "MAC"));
    }
    if (unsized > 0)
      compute += fmt::format("{} {} of unknown size", price.macs > 0 ? ", without" : ":",
                             counted(unsized, "layer"));
    out_ << "  compute on target   " << compute << '\n';
    if (price.layers > 0) {
      const double share =
          static_cast<double>(price.target_layers) / static_cast<double>(price.layers);
      out_ << fmt::format("  layers on target    {:<6} of {}\n", percentage(share), price.layers);
    }
    if (price.crossing_bytes == 0 && price.unsized_crossings == 0) return;
    out_ << "  crossing            " << with_prefix(price.crossing_bytes, "B");
    if (price.unsized_crossings > 0)
      out_ << ", and " << counted(price.unsized_crossings, "tensor") << " of unknown size";
    out_ << '\n';
  }

  std::string cause_title(const Cause& cause) const {
    std::string first = describe(layers_.node(cause.layers[0]));
    if (cause.layers.size() == 1) return first;
    const std::string ops = operators_of(layers_, cause.layers, kShownOperators);
    if (cause.modules.empty()) return fmt::format("{} from {}", ops, first);
    std::vector<std::string_view> paths;
    for (const ModuleGroup& group :
         std::span(cause.modules).first(shown(cause.modules.size(), kShownModules))) {
      paths.emplace_back(group.path);
    }
    const std::size_t others = cause.modules.size() - paths.size();
    return fmt::format("{} in {}{}", ops, fmt::join(paths, ", "),
                       others > 0 ? " and " + counted(others, "more module") : "");
  }

  std::string cause_size(const Cause& cause) const {
    std::vector<std::string> parts{counted(cause.layers.size(), "layer")};
    if (cause.places > 1) parts[0] += fmt::format(" in {} places", cause.places);
    if (!cause.followers.empty()) {
      parts.push_back(fmt::format("{} more following", cause.followers.size()));
    }
    if (cause.macs > 0)
      parts.push_back(percentage(cause.macs / assessment_.price.macs) + " of compute");
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  void write_broken_rules(const Cause& cause) {
    // Operators that the target lacks have a rule each, for their own sources, but read as one.
    std::vector<std::string> missing;
    std::vector<const Cause::Broken*> lines;
    for (const Cause::Broken& broken : cause.broken) {
      const bool is_missing = broken.example.rule->id == "op.unsupported" &&
                              broken.example.rule->says == assessment_.target.unlisted.refusal.says;
      if (!is_missing || missing.empty()) lines.push_back(&broken);
      if (is_missing) missing.insert(missing.end(), broken.ops.begin(), broken.ops.end());
    }
    const std::size_t count = shown(lines.size(), kShownRules);
    for (const Cause::Broken* broken : std::span(lines).first(count)) {
      const bool is_list = missing.size() > 1 && broken->ops.front() == missing.front() &&
                           broken->example.rule->id == "op.unsupported";
      write_wrapped(out_, kIndent,
                    is_list ? fmt::format("The {} has none of {}", assessment_.target.device,
                                          fmt::join(missing, ", "))
                            : reason_message(assessment_, broken->example));
    }
    if (count < lines.size())
      write_wrapped(out_, kIndent, "and " + counted(lines.size() - count, "more rule"));
    const std::string hint = reason_hint(assessment_, lines.front()->layer, lines.front()->example);
    if (!hint.empty()) write_wrapped(out_, std::string(kIndent) + "Try: ", hint);
  }

  void write_causes() {
    const std::vector<Cause>& causes = assessment_.causes;
    if (causes.empty()) return;
    out_ << (assessment_.price.target_subgraphs > 0 ? "\nWhat splits it\n"
                                                    : "\nWhat keeps it off\n");
    const std::size_t count = shown(causes.size(), kShownCauses);
    for (std::size_t index = 0; index < count; ++index) {
      const Cause& cause = causes[index];
      const std::string lead = fmt::format("{:>3}  ", index + 1);
      if (cause.kind == Cause::Kind::kOpenInputSizes) {
        write_wrapped(out_, lead, "Open input sizes: " + cause_size(cause));
        const bool has_blanks = assessment_.size_flags.find("xN") != std::string::npos;
        write_wrapped(
            out_, std::string(kIndent) + "Try: ",
            assessment_.size_flags + (has_blanks ? ", with your own size for each N" : ""));
      } else {
        write_wrapped(out_, lead, fmt::format("{}: {}", cause_title(cause), cause_size(cause)));
        if (cause.gain) write_wrapped(out_, kIndent, gain_sentence(*cause.gain));
        write_broken_rules(cause);
      }
    }
    if (count < causes.size())
      write_wrapped(out_, kIndent, "and " + counted(causes.size() - count, "smaller cause"));
  }

  void write_findings() {
    std::vector<std::pair<const Finding*, std::size_t>> groups;
    std::map<std::string_view, std::size_t> group_of;
    for (const Finding& finding : assessment_.findings) {
      if (!in_full_ && finding.is_also_a_cause) continue;
      const std::size_t group =
          group_of.emplace(finding.reason.rule->id, groups.size()).first->second;
      if (in_full_ || group == groups.size()) groups.emplace_back(&finding, 0);
      if (!in_full_) ++groups[group].second;
    }
    if (groups.empty()) return;
    out_ << "\nFindings\n";
    const std::size_t count = shown(groups.size(), kShownFindings);
    for (const auto& [finding, alike] : std::span(groups).first(count)) {
      write_wrapped(
          out_, fmt::format("  {:<8} ", name_of(finding->severity)),
          fmt::format(
              "{}{}{}: {} {}", finding->reason.rule->id,
              finding->layer == kAbsent ? "" : " at " + describe(layers_.node(finding->layer)),
              alike > 1 ? fmt::format(" and {} more", alike - 1) : "",
              reason_message(assessment_, finding->reason) + ".",
              reason_hint(assessment_, finding->layer, finding->reason)));
    }
    if (count < groups.size())
      write_wrapped(out_, "  ", "and " + counted(groups.size() - count, "more kind"));
  }

  void write_nodes() {
    out_ << "\nNodes\n";
    const Graph& graph = layers_.graph();
    for (std::size_t index = 0; index < assessment_.nodes.size(); ++index) {
      const NodeVerdict& verdict = assessment_.nodes[index];
      const FileNode& node = graph.file_nodes()[index];
      const std::string site =
          fmt::format("{} {}", name_of(verdict.site),
                      verdict.subgraph ? std::to_string(*verdict.subgraph) : "");
      const std::string result =
          node.outputs.empty() ? "" : to_string(layers_.analysis().type(node.outputs[0]));
      out_ << printable(fmt::format("{:>5}  {:<12} {:<18} {}  {}", index, site, node.op, node.name,
                                    result))
           << '\n';
      for (const LayerId id : verdict.layers) {
        for (const Reason& reason : assessment_.reasons(id)) {
          write_wrapped(
              out_, "         ",
              fmt::format("{}: {}", reason.rule->id, reason_message(assessment_, reason)));
        }
      }
    }
  }

  void write_closing() {
    const Target& target = assessment_.target;
    out_ << '\n';
    std::string remarks;
    if (assessment_.verdicts.assumed_type != DType::kUnknown) {
      remarks =
          fmt::format("The model is not quantized, so its floats are judged as if they were {}. ",
                      name_of(assessment_.verdicts.assumed_type));
    }
    if (target.casts_to != DType::kUnknown && assessment_.price.target_subgraphs > 0) {
      remarks +=
          fmt::format("By default the compiler computes float32 in {}. ", name_of(target.casts_to));
    }
    if (target.refusal_is_error && assessment_.refused_layers() > 0) {
      remarks += "The vendor's tools have no fallback, so each refusal is an error. ";
    }
    remarks += time_remarks(assessment_);
    if (!in_full_) remarks += "--nodes lists every node, reason and figure.";
    if (!remarks.empty()) write_wrapped(out_, "", trimmed(remarks));
    const std::string takes =
        target.takes.empty() ? "" : fmt::format(" The vendor's tools take {}.", target.takes);
    if (!takes.empty() || !target.next_step.empty())
      write_wrapped(out_, "Next: ", trimmed(target.next_step + takes));
  }

  std::ostream& out_;
  const Assessment& assessment_;
  const Layers& layers_;
  bool in_full_;
};

}  // namespace

void write_text_report(std::ostream& out, const Assessment& assessment, bool in_full) {
  TextReport(out, assessment, in_full).write();
}

}  // namespace opfit
