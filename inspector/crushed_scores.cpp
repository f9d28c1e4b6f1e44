
#include <algorithm>

#include "core/analysis/macs.h"
#include "inspector/quantization_findings.h"

namespace opfit {
namespace {

// With under 8 levels no threshold can be tuned, and with 3 or fewer little but 0 is left.
constexpr double kCoarsestUsefulStep = 1.0 / 8;
constexpr double kRuinousStep = 0.5;
// A calibrated range ends a little beyond the values that it saw.
constexpr double kRangeSlack = 0.01;

// For each layer, whether a convolution or a product reads what comes of its results.
std::vector<bool> find_those_before_compute(const Layers& layers) {
  std::vector<bool> is_before(layers.size());
  for (LayerId id = layers.size(); id-- > 0;) {
    if (!is_before[id] && count_macs(layers, id) == 0.0) continue;
    for (const ValueId read : layers[id].reads) {
      if (layers.producer(read) != kAbsent) is_before[layers.producer(read)] = true;
    }
  }
  return is_before;
}

class ScoreTracer {
 public:
  explicit ScoreTracer(const Layers& layers)
      : layers_(layers),
        is_before_compute_(find_those_before_compute(layers)),
        holds_scores_(layers.graph().values().size()) {}

  std::vector<Finding> run() && {
    for (LayerId id = 0; id < layers_.size(); ++id) {
      const Layer& layer = layers_[id];
      if (layer.inputs.empty() || layer.outputs.empty()) continue;
      if (gives_scores(id)) {
        for (const Operand& output : layer.outputs) {
          if (output.value != kAbsent) holds_scores_[output.value] = true;
        }
      } else if (layer.traits->joins() || layer.op == "ScatterND") {
        check_join(id);
      }
    }
    return std::move(findings_);
  }

 private:
  bool holds_scores(const Operand& operand) const {
    return operand.value != kAbsent && holds_scores_[operand.value];
  }

  bool gives_scores(LayerId id) const {
    const Layer& layer = layers_[id];
    const ops::Traits& traits = *layer.traits;
    if (traits.bounds.least == 0 && traits.bounds.most == 1) return true;
    // Products and roots of scores lie between 0 and 1 too.
    if (!traits.keeps_values() && layer.op != "Mul" && layer.op != "Sqrt") return false;
    return std::ranges::all_of(traits.data_among(layer.inputs),
                               [&](const Operand& in) { return holds_scores(in); });
  }

  // At the end of a model, a format that spans no more than 0 to 1 is a probability's too.
  bool looks_like_scores(LayerId reader, const Operand& input) const {
    if (holds_scores(input)) return true;
    if (is_before_compute_[reader] || layers_.analysis().constants().contains(input.value))
      return false;
    const std::vector<StoredRange> ranges = stored_ranges(layers_.analysis(), input);
    return !ranges.empty() && std::ranges::all_of(ranges, [](const StoredRange& range) {
      return range.low >= -kRangeSlack && range.high <= 1 + kRangeSlack;
    });
  }

  // The finest step of those that the part from `first` on, of `count` channels, may get.
  double step_of(const Operand& operand, std::size_t first = 0, std::size_t count = kAbsent) const {
    const std::vector<StoredRange> ranges = stored_ranges(layers_.analysis(), operand);
    if (first >= ranges.size()) return 0;
    const auto part = std::span(ranges).subspan(first, std::min(count, ranges.size() - first));
    return part.empty() ? 0 : std::ranges::min(part, {}, &StoredRange::step).step;
  }

  // A Concat's result may have a scale for each channel along the axis that it joins.
  double step_in_result(LayerId id, std::size_t index) const {
    const Layer& layer = layers_[id];
    const Operand& result = layer.outputs[0];
    const Analysis& analysis = layers_.analysis();
    if (layer.op != "Concat" || !result.converted || !analysis.type(result.value).dims)
      return step_of(result);
    const std::int64_t rank = analysis.type(result.value).rank();
    const std::int64_t axis = layers_.twin(id).integer("axis", 0);
    const bool is_by_channel =
        (axis == result.quantization->axis || std::abs(axis - result.quantization->axis) == rank) &&
        analysis.type(result.quantization->scale).elements().value_or(1) > 1 &&
        result.quantization->block_size == 0;
    if (!is_by_channel) return step_of(result);
    std::size_t first = 0;
    for (std::size_t at = 0; at <= index; ++at) {
      const ValueId part = layer.inputs[at].value;
      const auto extent = part == kAbsent ? std::nullopt : analysis.type(part).extent(axis);
      if (!extent) break;
      if (at == index) return step_of(result, first, *extent);
      first += *extent;
    }
    return step_of(result);
  }

  void check_join(LayerId id) {
    const Layer& layer = layers_[id];
    for (std::size_t index = 0; index < layer.inputs.size(); ++index) {
      const Operand& scores = layer.inputs[index];
      if (!looks_like_scores(id, scores)) continue;
      // Some quantizers bring each part to the result's scale beforehand.
      const double own = scores.converted ? step_of(scores) : 0;
      const double step = std::max(own, step_in_result(id, index));
      if (step > kCoarsestUsefulStep) return report(id, scores, step);
    }
  }

  void report(LayerId id, const Operand& scores, double step) {
    findings_.push_back(
        {step >= kRuinousStep ? Severity::kError : Severity::kWarning, id,
         coarse_step("quant.shared-scale", layers_, scores.value, step, kCoarsestUsefulStep)});
  }

  const Layers& layers_;
  std::vector<bool> is_before_compute_;
  std::vector<bool> holds_scores_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> crushed_scores(const Layers& layers) {
  return layers.is_quantized() ? ScoreTracer(layers).run() : std::vector<Finding>{};
}

}  // namespace opfit
