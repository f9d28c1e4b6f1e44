#include "report/formats.h"

#include <fmt/format.h>

#include <map>

#include "core/analysis/bytes.h"
#include "report/markup.h"
#include "report/view/amount.h"
#include "report/view/check_wording.h"
#include "report/view/evidence.h"
#include "report/view/wording.h"

namespace opfit {
namespace {

// For a quoted label.
std::string dot_text(std::string_view text) {
  constexpr std::size_t kLongestLine = 200;
  std::string safe;
  for (const char letter : clipped(text, kLongestLine)) {
    if (letter == '"' || letter == '\\') safe += '\\';
    safe += letter;
    if (letter == '&') safe += "amp;";
  }
  return safe;
}

class DotCluster {
 public:
  DotCluster(std::ostream& out, std::size_t index, const Assessment& assessment,
             const Gate::Result* result)
      : out_(out),
        prefix_(fmt::format("r{}", index)),
        assessment_(assessment),
        layers_(assessment.layers),
        plan_(assessment.placement.plan),
        result_(result) {}

  void write() {
    std::string title = fmt::format("{} on {}", assessment_.model, assessment_.target.name);
    const std::string sentence =
        result_ == nullptr ? verdict_sentence(assessment_) : result_sentence(*result_);
    if (result_ != nullptr) {
      title = fmt::format("{}: {}", outcome_of(*result_), result_title(*result_));
      for (const Check& check : result_->judgement.checks) {
        if (check.status == Status::kFailed) failures_.emplace(check.layer, check.id);
      }
    }
    out_ << fmt::format("  subgraph cluster_{} {{\n    label=\"{}\\n{}\\nevidence: {}\";\n",
                        prefix_, dot_text(title), dot_text(sentence),
                        dot_text(evidence_words(assessment_.target.evidence)));
    for (std::size_t piece = 0; piece < plan_.pieces().size(); ++piece) write_piece(piece);
    for (const ValueId input : layers_.graph().inputs()) write_end(input, "in");
    for (const ValueId output : layers_.graph().outputs()) {
      write_end(output, "out");
      if (layers_.producer(output) != kAbsent)
        out_ << fmt::format("    {0}_l{1} -> {0}_out{2};\n", prefix_, layers_.producer(output),
                            output);
    }
    for (const ValueId input : layers_.graph().inputs()) {
      for (const LayerId reader : layers_.readers(input))
        out_ << fmt::format("    {0}_in{1} -> {0}_l{2};\n", prefix_, input, reader);
    }
    for (LayerId id = 0; id < layers_.size(); ++id) write_edges_from(id);
    out_ << "  }\n";
  }

 private:
  // The shape tells the device too, for those who cannot tell the colours apart.
  void write_piece(std::size_t index) {
    const Piece& piece = plan_.pieces()[index];
    const Target& target = assessment_.target;
    out_ << fmt::format(
        "    subgraph cluster_{}_s{} {{\n      label=\"subgraph {}: {}\";\n      node [{}];\n",
        prefix_, index, index, dot_text(piece.on_target ? target.device : target.fallback),
        piece.on_target ? R"(shape=box, fillcolor="#bfe0f5")"
                        : R"(shape=octagon, fillcolor="#f7d699")");
    for (const LayerId id : piece.layers) write_layer(id);
    out_ << "    }\n";
  }

  void write_layer(LayerId id) {
    std::string label = dot_text(layers_[id].op);
    if (!layers_.node(id).name.empty()) label += "\\n" + dot_text(layers_.node(id).name);
    std::string attributes;
    if (const std::span<const Reason> reasons = assessment_.reasons(id); !reasons.empty()) {
      label += "\\n" + dot_text(reasons[0].rule->id);
      attributes =
          fmt::format(", tooltip=\"{}\"", dot_text(reason_message(assessment_, reasons[0])));
    }
    if (const auto failure = failures_.find(id); failure != failures_.end()) {
      label += "\\nfailed: " + dot_text(failure->second);
      attributes += R"(, color="#d55e00", penwidth=3)";
    }
    out_ << fmt::format("      {}_l{} [label=\"{}\"{}];\n", prefix_, id, label, attributes);
  }

  void write_end(ValueId value, std::string_view kind) {
    out_ << fmt::format("    {}_{}{} [label=\"{}\\n{}\", shape=plaintext, style=\"\"];\n", prefix_,
                        kind, value, dot_text(layers_.graph().value(value).name),
                        dot_text(to_string(layers_.analysis().type(value))));
  }

  void write_edges_from(LayerId id) {
    for (const Operand& output : layers_[id].outputs) {
      if (output.value == kAbsent) continue;
      for (const LayerId reader : layers_.readers(output.value)) {
        out_ << fmt::format("    {0}_l{1} -> {0}_l{2}", prefix_, id, reader);
        if (plan_.is_on_target(id) != plan_.is_on_target(reader)) {
          Amount bytes{Amount::Unit::kBytes};
          bytes.add(bytes_of(layers_, output, assessment_.verdicts.assumed_type));
          out_ << fmt::format(" [label=\" {}\", style=bold]", worded(bytes));
        }
        out_ << ";\n";
      }
    }
  }

  std::ostream& out_;
  std::string prefix_;
  const Assessment& assessment_;
  const Layers& layers_;
  const Plan& plan_;
  const Gate::Result* result_;
  std::map<LayerId, std::string_view> failures_;  // the first check that each layer fails
};

}  // namespace

void write_dot_report(std::ostream& out, std::span<const Assessment> assessments,
                      const Gate* gate) {
  out << "digraph opfit {\n  graph [fontname=Helvetica, newrank=true];\n"
         "  node [fontname=Helvetica, fontsize=10, style=filled];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n";
  for (std::size_t index = 0; index < assessments.size(); ++index)
    DotCluster(out, index, assessments[index], gate == nullptr ? nullptr : &gate->results()[index])
        .write();
  for (std::size_t index = 0; gate != nullptr && index < gate->errors().size(); ++index) {
    out << fmt::format("  error{} [label=\"error: {}\", shape=note];\n", index,
                       dot_text(error_message(gate->errors()[index])));
  }
  out << "}\n";
}

}  // namespace opfit
