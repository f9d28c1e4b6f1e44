#include "advice/custom_operators.h"

#include <set>

#include "core/model/tflite/operators.h"
#include "inspector/builtin_rules.h"
#include "targets/compiled_operators.h"

namespace opfit {

std::vector<Finding> custom_operator_findings(const Layers& layers, const Target& target) {
  std::vector<Finding> findings;
  std::set<std::string_view> seen;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Node& node = layers.node(id);
    if (node.domain != tflite::kCustom || !seen.insert(node.op).second) continue;
    const OperatorSupport& support = target.support(layers[id].op);
    const bool is_taken = support.is_listed && support.runs != Runs::kNever;
    if (const std::optional<std::string> compiler = compiler_of(node)) {
      findings.push_back({is_taken ? Severity::kWarning : Severity::kError,
                          id,
                          {.rule = &builtin_rule("model.compiled"),
                           .shortfall = {.seen = "written by " + *compiler}}});
    } else if (!is_taken && layers[id].traits->is(ops::kUnknown)) {
      findings.push_back({Severity::kWarning,
                          id,
                          {.rule = &builtin_rule("op.custom"), .shortfall = {.seen = node.op}}});
    }
  }
  return findings;
}

}  // namespace opfit
