#include "report/inspect/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/base/text.h"
#include "report/amount.h"
#include "report/inspect/outline.h"
#include "report/inspect/time_text.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace opfit {
namespace {

// What the short report shows at most.
constexpr std::size_t kShownCauses = 4;
constexpr std::size_t kShownFindings = 3;

constexpr std::string_view kCauseIndent = "     ";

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

  std::string compute_line() const {
    const Price& price = assessment_.price;
    const std::optional<Amount> share = share_on_target(price);
    if (!share) return "no convolution or matrix product";
    const std::string figure = worded(*share, Phrasing::kWords);
    if (price.unsized_layers() == 0)
      return fmt::format("{:<6} of {}", figure, with_prefix(price.macs, "MAC"));
    return fmt::format("{}; the model has {}{}", figure,
                       price.macs > 0 ? with_prefix(price.macs, "MAC") + " and " : "",
                       uncounted_layers(assessment_));
  }

  void write_figures() {
    const Price& price = assessment_.price;
    write_wrapped(out_, "  compute on target   ", compute_line());
    if (price.layers > 0) {
      const double share =
          static_cast<double>(price.target_layers) / static_cast<double>(price.layers);
      out_ << fmt::format("  layers on target    {:<6} of {}\n", percentage(share), price.layers);
    }
    if (price.crossing_bytes == 0 && price.unsized_crossings == 0) return;
    out_ << "  crossing            " << worded(crossing_bytes(price), Phrasing::kWords);
    if (price.unsized_crossings > 0)
      out_ << ", with " << counted(price.unsized_crossings, "tensor") << " of unknown size";
    out_ << '\n';
  }

  void write_cause(std::size_t number, const Cause& cause) {
    const auto [title, size, gain, rules, hint] =
        outline_of(assessment_, cause, shown(cause.modules.size(), kModulesInATitle));
    write_wrapped(out_, fmt::format("{:>3}  ", number), fmt::format("{}: {}", title, size));
    if (!gain.empty()) write_wrapped(out_, kCauseIndent, gain);
    const std::size_t count = shown(rules.size(), kRulesOfACause);
    for (const std::string& rule : std::span(rules).first(count))
      write_wrapped(out_, kCauseIndent, rule);
    if (count < rules.size())
      write_wrapped(out_, kCauseIndent, "and " + counted(rules.size() - count, "more rule"));
    if (!hint.empty()) write_wrapped(out_, std::string(kCauseIndent) + "Try: ", hint);
  }

  void write_causes() {
    const std::vector<Cause>& causes = assessment_.causes;
    if (causes.empty()) return;
    out_ << (assessment_.price.target_subgraphs > 0 ? "\nWhat splits it\n"
                                                    : "\nWhat keeps it off\n");
    const std::size_t count = shown(causes.size(), kShownCauses);
    for (std::size_t index = 0; index < count; ++index) write_cause(index + 1, causes[index]);
    if (count < causes.size())
      write_wrapped(out_, kCauseIndent, "and " + counted(causes.size() - count, "smaller cause"));
  }

  void write_findings() {
    std::vector<std::pair<const Finding*, std::size_t>> groups;  // each with how many repeat it
    std::map<std::string_view, std::size_t> group_of;
    for (const Finding& finding : assessment_.findings) {
      if (!in_full_ && finding.is_also_a_cause) continue;
      const std::size_t group =
          group_of.emplace(finding.reason.rule->id, groups.size()).first->second;
      if (in_full_ || group == groups.size()) {
        groups.emplace_back(&finding, 0);
      } else {
        ++groups[group].second;
      }
    }
    if (groups.empty()) return;
    out_ << "\nFindings\n";
    const std::size_t count = shown(groups.size(), kShownFindings);
    for (const auto& [finding, others] : std::span(groups).first(count)) {
      write_wrapped(
          out_, fmt::format("  {:<8} ", name_of(finding->severity)),
          fmt::format(
              "{}{}{}: {} {}", finding->reason.rule->id,
              finding->layer == kAbsent ? "" : " at " + describe(layers_.node(finding->layer)),
              and_more(others), reason_message(assessment_, finding->reason) + ".",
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
    out_ << '\n';
    std::string remarks = verdict_remarks(assessment_) + time_remarks(assessment_);
    if (!in_full_) remarks += "--nodes lists every node, reason and figure.";
    if (!remarks.empty()) write_wrapped(out_, "", trimmed(remarks));
    const std::string next = next_step(assessment_.target);
    if (!next.empty()) write_wrapped(out_, "Next: ", next);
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
