
#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/base/value_range.h"
#include "inspector/quantization_findings.h"

namespace opfit {
namespace {

// A step of 1 in a logit is a factor of e in its weight; from 8 on, little of any score is left.
constexpr double kCoarsestLogitStep = 1;
constexpr double kRuinousLogitStep = 8;
// Scores with fewer steps than this over their whole range are swallowed.
constexpr double kFewestSteps = 8;
// No score is this large, so a constant or a step that is must be a mask's.
constexpr double kMaskDepth = 1000;
// How many layers may lie between a mask and its Softmax, or between a constant and its mask.
constexpr int kLongestWay = 8;

class MaskFinder {
 public:
  explicit MaskFinder(const Layers& layers) : layers_(layers), analysis_(layers.analysis()) {}

  std::vector<Finding> run() && {
    for (const Layer& layer : layers_) {
      if (is_one_of(layer.op, {"Softmax", "LogSoftmax"}) && !layer.inputs.empty())
        trace_logits(layer.inputs[0]);
    }
    return std::move(findings_);
  }

 private:
  // Of several channels, the coarsest: one head that is lost is lost.
  StoredRange coarsest_range(const Operand& operand) const {
    const std::vector<StoredRange> ranges = stored_ranges(analysis_, operand);
    return ranges.empty() ? StoredRange{} : std::ranges::max(ranges, {}, &StoredRange::step);
  }

  bool is_live(const Operand& operand) const {
    return operand.value != kAbsent && !analysis_.constants().contains(operand.value);
  }

  // The inputs whose values reach the result at their own size, or scaled.
  std::span<const Operand> terms_of(LayerId id) const {
    const ops::Traits& traits = *layers_[id].traits;
    if (!traits.keeps_values() && !traits.has(ops::kAffine)) return {};
    const std::span<const Operand> data = traits.data_among(layers_[id].inputs);
    return layers_[id].op == "Div" && !data.empty() ? data.first(1) : data;
  }

  bool is_deep_constant(const Operand& operand) const {
    if (operand.value == kAbsent || is_live(operand)) return false;
    if (operand.quantization) {
      const StoredRange range = coarsest_range(operand);
      return bit_width(operand.quantization->type) <= 16 && range.high - range.low >= kMaskDepth;
    }
    const auto tensor = analysis_.constants().find(operand.value, kMostFoldedElements);
    if (!tensor || !is_computable(tensor->type())) return false;
    const auto ends = range_of(*tensor).ends;
    return ends && std::max(-ends->first, ends->second) >= kMaskDepth;
  }

  // It is made from a deep constant, or its format reaches far below 0 and hardly above.
  bool is_mask(Operand operand) const {
    const StoredRange range = coarsest_range(operand);
    if (range.low <= -kMaskDepth && range.high < -range.low / kFewestSteps) return true;
    for (int hop = 0; hop < kLongestWay && is_live(operand); ++hop) {
      const LayerId maker = layers_.producer(operand.value);
      const auto terms = maker == kAbsent ? std::span<const Operand>() : terms_of(maker);
      if (terms.empty()) return false;
      if (std::ranges::any_of(terms, [&](const Operand& one) { return is_deep_constant(one); }))
        return true;
      operand = widest_live(terms);
    }
    return is_deep_constant(operand);
  }

  Operand widest_live(std::span<const Operand> terms) const {
    return std::ranges::max(terms, {}, [&](const Operand& one) {
      return std::pair{is_live(one), coarsest_range(one).step};
    });
  }

  bool is_swallowed(const Operand& scores, double step) const {
    const StoredRange range = coarsest_range(scores);
    return is_live(scores) && range.step > 0 && range.high - range.low < kFewestSteps * step;
  }

  // Large logits, with a bias added to them, are no fault.
  bool applies_a_mask(LayerId id, double step) const {
    const std::span<const Operand> terms = terms_of(id);
    if (!is_one_of(layers_[id].op, {"Add", "Sub", "Sum", "Min", "Where"})) return false;
    const bool has_bias = std::ranges::any_of(
        terms, [&](const Operand& one) { return !is_live(one) && !is_deep_constant(one); });
    return !has_bias && (step >= kMaskDepth || std::ranges::any_of(terms, [&](const Operand& one) {
                           return is_swallowed(one, step) || is_mask(one);
                         }));
  }

  // Goes back from a Softmax, with the coarsest step that the logits are rounded to on their way.
  void trace_logits(Operand logits) {
    double step = 0;
    for (int hop = 0; hop < kLongestWay && is_live(logits); ++hop) {
      const LayerId maker = layers_.producer(logits.value);
      if (maker == kAbsent || terms_of(maker).empty()) return;
      step = std::max(step, coarsest_range(logits).step);
      if (step > kCoarsestLogitStep && applies_a_mask(maker, step))
        return report(maker, logits.value, step);
      logits = widest_live(terms_of(maker));
    }
  }

  void report(LayerId id, ValueId logits, double step) {
    if (!reported_.insert(id).second) return;
    findings_.push_back(
        {step >= kRuinousLogitStep ? Severity::kError : Severity::kWarning, id,
         coarse_step("quant.mask-range", layers_, logits, step, kCoarsestLogitStep)});
  }

  const Layers& layers_;
  const Analysis& analysis_;
  std::set<LayerId> reported_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> wide_masks(const Layers& layers) {
  return layers.is_quantized() ? MaskFinder(layers).run() : std::vector<Finding>{};
}

}  // namespace opfit
