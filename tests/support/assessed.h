#pragma once

#include "advice/assessment.h"
#include "support/analysed.h"
#include "targets/catalog.h"

namespace opfit {

inline const Target& dpu() {
  static const Target kTarget = load_target("DPUCZDX8G_ISA1_B4096");
  return kTarget;
}

inline Target spec(std::string_view body) {
  return parse_target(fmt::format("schema: 1\nname: chip\n{}", body), "chip.yaml");
}

struct Assessed : Analysed {
  Assessed(std::string_view text, Target chip, const InputSizes& sizes = {})
      : Analysed(text, sizes), target(std::move(chip)), assessment(assess("m", layers, target)) {}

  // The ids of the layer's reasons, with '?' if not shown to hold and '<' if only following.
  std::string reasons(std::string_view name) const {
    std::string ids;
    for (const Reason& reason : assessment.reasons(layer(name))) {
      const char* mark = reason.kind == Reason::Kind::kUnknown   ? "?"
                         : reason.kind == Reason::Kind::kFollows ? "<"
                                                                 : "";
      ids += (ids.empty() ? "" : " ") + reason.rule->id + mark;
    }
    return ids;
  }

  // Each as "rule@tensor", by the first result of its node.
  std::string findings() const {
    std::string all;
    for (const Finding& finding : assessment.findings) {
      all += (all.empty() ? "" : " ") + finding.reason.rule->id;
      if (finding.layer != kAbsent)
        all += "@" + graph.value(layers.node(finding.layer).outputs[0]).name;
    }
    return all;
  }

  // Such as "TFT" for target, fallback, target.
  std::string pieces() const {
    std::string letters;
    for (const Piece& piece : assessment.placement.plan.pieces())
      letters += piece.on_target ? 'T' : 'F';
    return letters;
  }

  Target target;
  Assessment assessment;
};

}  // namespace opfit
