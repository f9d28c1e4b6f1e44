#include "transform/compare/comparison.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ops/rearrange.h"
#include "executor/layer_run.h"
#include "transform/compare/adjusted.h"
#include "transform/compare/arithmetic.h"
#include "transform/compare/subject.h"

namespace opfit {
namespace {

// The reference's run, which goes only as far as it is asked to.
class ReferenceRun {
 public:
  ReferenceRun(const Subject& subject, const std::vector<Tensor>& inputs, int threads)
      : subject_(subject),
        run_(naming(subject.name, [&] { return LayerRun(subject.layers, inputs, threads); })) {}

  // Each take() must be announced before the first.
  void expect(ValueId value) { ++kept_[value].takers; }

  Tensor take(ValueId value) {
    const LayerId producer = subject_.layers.producer(value);
    if (producer == kAbsent) return run_.value(value);
    while (done_ <= producer) step();
    const auto found = kept_.find(value);
    Tensor tensor = found->second.tensor;
    if (--found->second.takers == 0) kept_.erase(found);
    return tensor;
  }

 private:
  struct Kept {
    Tensor tensor;
    int takers = 0;
  };

  void step() {
    naming(subject_.name, [&] { run_.step(); });
    for (const Operand& output : subject_.layers[done_++].outputs) {
      if (const auto found = kept_.find(output.value); found != kept_.end())
        found->second.tensor = run_.value(output.value);
    }
  }

  const Subject& subject_;
  LayerRun run_;
  std::unordered_map<ValueId, Kept> kept_;
  LayerId done_ = 0;
};

struct Counterpart {
  ValueId value = kAbsent;
  MatchedBy by = MatchedBy::kName;
};

// For each value of the model that a run can show, the reference's to set it against.
std::vector<Counterpart> counterparts_of(const Subject& model, const Subject& reference,
                                         const Matching& matching) {
  std::vector<Counterpart> found(model.graph.values().size());
  for (SignalId id = 0; id < model.signals.size(); ++id) {
    const Partner& partner = matching.of_other[id];
    if (partner.signal == kAbsent) continue;
    const std::vector<ValueId>& own = model.signals[id].values;
    const std::vector<ValueId>& theirs = reference.signals[partner.signal].values;
    // Where one model has more formats, names tell how far the reference has come.
    std::size_t reached = 0;
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (own.size() == theirs.size()) {
        reached = index;
      } else if (reached + 1 < theirs.size() && reference.graph.value(theirs[reached + 1]).name ==
                                                    model.graph.value(own[index]).name) {
        ++reached;
      }
      found[own[index]] = {theirs[reached], partner.by};
    }
  }
  const std::vector<std::size_t> pairs =
      pair_ends(reference.graph, reference.graph.outputs(), model.graph, model.graph.outputs());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs[index] == kAbsent) continue;
    const ValueId own = model.graph.outputs()[index];
    const ValueId theirs = reference.graph.outputs()[pairs[index]];
    if (model.graph.value(own).name == reference.graph.value(theirs).name) {
      found[own] = {theirs, MatchedBy::kName};
    } else if (found[own].value == kAbsent) {  // a model that was cut ends in an inner tensor
      found[own] = {theirs, MatchedBy::kStructure};
    }
  }
  return found;
}

Unmatched unmatched_in(const Subject& subject, const std::vector<Partner>& partners,
                       const std::unordered_set<ValueId>& compared) {
  Unmatched unmatched;
  for (SignalId id = 0; id < partners.size(); ++id) {
    const Signal& signal = subject.signals[id];
    if (partners[id].signal != kAbsent || signal.layer == kAbsent ||
        compared.contains(signal.values.back()))
      continue;
    if (partners[id].is_folded) {
      ++unmatched.folded;
    } else {
      unmatched.tensors.push_back(subject.place_of(signal.values.front()));
    }
  }
  for (const ValueId output : subject.graph.outputs()) {
    const SignalId signal = subject.signals.of(output);
    if (!compared.contains(output) && (signal == kAbsent || partners[signal].signal == kAbsent))
      unmatched.outputs.push_back(subject.graph.value(output).name);
  }
  return unmatched;
}

// The huge numbers of an attention mask swamp the SQNR, and the Softmax would be blamed for that.
bool masks_a_softmax(const Layers& layers, LayerId id, ValueId result) {
  return is_one_of(layers[id].op, {"Add", "Sub", "Where"}) &&
         std::ranges::any_of(layers.readers(result),
                             [&](LayerId reader) { return layers[reader].op == "Softmax"; });
}

class Comparer {
 public:
  Comparer(const Subject& reference, const Subject& model, const Arithmetic* arithmetic)
      : reference_(reference),
        model_(model),
        arithmetic_(arithmetic),
        matching_(match(reference.signals, model.signals)),
        counterparts_(counterparts_of(model, reference, matching_)),
        sqnr_db_(counterparts_.size(), kInfinity) {}

  Comparison run(ReferenceRun& expected, LayerRun& run, const ComparisonSettings& settings) && {
    std::unordered_set<ValueId> own;
    std::unordered_set<ValueId> theirs;
    for (ValueId value = 0; value < counterparts_.size(); ++value) {
      if (counterparts_[value].value == kAbsent) continue;
      expected.expect(counterparts_[value].value);
      own.insert(value);
      theirs.insert(counterparts_[value].value);
    }
    for (LayerId id = 0; id < model_.layers.size(); ++id) {
      add_layer(naming(model_.name, [&] { return run.step(); }), expected, run);
      if (settings.on_progress) settings.on_progress(id + 1, model_.layers.size());
    }
    add_outputs(expected, run);
    result_.only_in_reference = unmatched_in(reference_, matching_.of_reference, theirs);
    result_.only_in_model = unmatched_in(model_, matching_.of_other, own);
    return std::move(result_);
  }

 private:
  // Inside, a map of the other format may be turned, and its shape does not always tell.
  Agreement in_any_layout(ValueId value, const Tensor& theirs, const Tensor& own) const {
    const Agreement as_it_is = agreement(theirs, own);
    const Shape order = layout_change(reference_.graph, model_.graph, own.rank());
    if (order.empty() || (as_it_is.same_shape && model_.layers.is_graph_output(value)))
      return as_it_is;
    const Agreement turned = agreement(theirs, ops::transposed(own, order));
    return turned.same_shape && turned.sqnr_db >= as_it_is.sqnr_db ? turned : as_it_is;
  }

  ComparedTensor compared(ValueId value, ReferenceRun& expected, const LayerRun& run) const {
    const auto [counterpart, by] = counterparts_[value];
    const Tensor theirs = expected.take(counterpart);
    const Tensor own = run.value(value);
    return {.place = model_.place_of(value),
            .reference = reference_.place_of(counterpart).name,
            .matched_by = by,
            .type = Type::of(own.type(), own.shape()),
            .reference_type = Type::of(theirs.type(), theirs.shape()),
            .agreement = in_any_layout(value, reference_.signals.real_numbers(counterpart, theirs),
                                       model_.signals.real_numbers(value, own)),
            .input_sqnr_db = sqnr_db_[value],
            .is_real = model_.signals.is_real(value)};
  }

  void add_layer(LayerId id, ReferenceRun& expected, const LayerRun& run) {
    const Layer& layer = model_.layers[id];
    double lowest = kInfinity;
    for (const ValueId read : layer.reads) lowest = std::min(lowest, sqnr_db_[read]);
    for (const Operand& output : layer.outputs) {
      if (output.value == kAbsent) continue;
      sqnr_db_[output.value] = lowest;
      if (counterparts_[output.value].value == kAbsent) continue;
      ComparedTensor& row = result_.layers.emplace_back(compared(output.value, expected, run));
      row.on_target = arithmetic_ != nullptr && arithmetic_->is_on_target(id);
      sqnr_db_[output.value] = masks_a_softmax(model_.layers, id, output.value)
                                   ? std::min(lowest, row.agreement.sqnr_db)
                                   : row.judged_sqnr_db();
      if (model_.layers.is_graph_output(output.value)) outputs_.emplace(output.value, row);
    }
  }

  // An output may be an input or a constant, which no layer makes.
  void add_outputs(ReferenceRun& expected, const LayerRun& run) {
    std::unordered_set<SignalId> ends;
    for (const ValueId output : reference_.graph.outputs())
      ends.insert(reference_.signals.of(output));
    for (const ValueId output : model_.graph.outputs()) {
      if (counterparts_[output].value == kAbsent) continue;
      if (!outputs_.contains(output)) outputs_.emplace(output, compared(output, expected, run));
      result_.outputs.push_back(outputs_.at(output));
      const SignalId signal = reference_.signals.of(counterparts_[output].value);
      if (signal != kAbsent && !ends.contains(signal)) result_.is_cut_short = true;
    }
  }

  const Subject& reference_;
  const Subject& model_;
  const Arithmetic* arithmetic_;
  Matching matching_;
  std::vector<Counterpart> counterparts_;
  std::vector<double> sqnr_db_;  // a value that is not compared has that of what it was made from
  std::unordered_map<ValueId, ComparedTensor> outputs_;
  Comparison result_;
};

Emulation emulation_of(const Assessment& assessment, const Arithmetic& arithmetic) {
  const Target& target = assessment.target;
  Emulation emulation{.target = target.name,
                      .type = arithmetic.type(),
                      .scales = target.scales,
                      .keeps_own_formats = target.integer_type != DType::kUnknown &&
                                           assessment.layers.is_quantized(),
                      .layers = assessment.layers.size()};
  for (LayerId id = 0; id < emulation.layers; ++id)
    emulation.target_layers += arithmetic.is_on_target(id) ? 1 : 0;
  return emulation;
}

}  // namespace

Comparison compare(const NamedGraph& reference, const NamedGraph& model,
                   const std::vector<Tensor>& inputs, const ComparisonSettings& settings) {
  const Subject first(reference, inputs);
  const std::vector<Tensor> ordered = inputs_in_order(model, reference, inputs);
  const Subject as_written(model, ordered);
  std::optional<Subject> adjusted;
  std::optional<Assessment> assessment;
  std::optional<Arithmetic> arithmetic;
  RoundingHook rounding;
  if (settings.target != nullptr) {
    const auto judge_on_target = [&](const Subject& subject) {
      assessment.emplace(assess(model.name, subject.layers, *settings.target, settings.strategy));
    };
    judge_on_target(as_written);
    if (const std::optional<Graph> graph = as_adjusted(*assessment))
      judge_on_target(adjusted.emplace(NamedGraph{model.name, *graph}, ordered));
    rounding = arithmetic.emplace(*assessment);
  }
  const Subject& second = adjusted ? *adjusted : as_written;
  const std::vector<Tensor> converted = inputs_in_types(second, ordered);
  ReferenceRun expected(first, inputs, settings.threads);
  LayerRun run = naming(
      second.name, [&] { return LayerRun(second.layers, converted, settings.threads, rounding); });
  Comparison comparison =
      Comparer(first, second, arithmetic ? &*arithmetic : nullptr).run(expected, run, settings);
  comparison.reference = reference.name;
  comparison.model = model.name;
  if (arithmetic) comparison.emulation = emulation_of(*assessment, *arithmetic);
  return comparison;
}

}  // namespace opfit
