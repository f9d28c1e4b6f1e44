#include "partition/memory.h"

#include <algorithm>
#include <utility>

#include "core/analysis/bytes.h"
#include "inspector/number_types.h"

namespace opfit {
namespace {

class FootprintMeter {
 public:
  FootprintMeter(const Layers& layers, const Target& target, const Verdicts& verdicts,
                 const Plan& plan)
      : layers_(layers),
        fusions_(verdicts.fusions),
        plan_(plan),
        float_type_(target.casts_to != DType::kUnknown ? target.casts_to : verdicts.assumed_type),
        has_only_integers_(target.integer_type != DType::kUnknown),
        held_(layers.graph().values().size()),
        last_step_(held_.size(), kAbsent),
        is_counted_(held_.size()) {}

  void add(const Piece& piece) {
    for (const LayerId id : piece.layers) {
      for (const ValueId read : layers_[id].reads) {
        LayerId& last = last_step_[read];
        if (last == kAbsent || step_of(id) > last) last = step_of(id);
      }
    }
    for (const LayerId id : piece.layers) {
      if (step_of(id) == id) run(fusions_.members_with(id));
    }
    for (const ValueId value : std::exchange(taken_, {})) held_[value] = 0;
    for (const LayerId id : piece.layers) {
      for (const ValueId read : layers_[id].reads) last_step_[read] = kAbsent;
    }
    alive_ = 0;
  }

  const Footprint& total() const { return total_; }

 private:
  // A fusion runs where its last member stands.
  LayerId step_of(LayerId id) const { return fusions_.members_with(id).back(); }

  void run(std::span<const LayerId> members) {
    const LayerId step = members.back();
    for (const LayerId id : members) take_inputs(id);
    for (const Operand& output : layers_[step].outputs) take(as_stored(output), step);
    if (alive_ > total_.peak_bytes) {
      const auto weighted =
          std::ranges::find_if(members, [&](LayerId id) { return has_weights(layers_[id]); });
      total_.peak_bytes = alive_;
      total_.peak_layer = weighted != members.end() ? *weighted : members.front();
    }
    for (const LayerId id : members) {
      for (const ValueId read : layers_[id].reads) {
        if (last_step_[read] == step) release(read, step);
      }
    }
    for (const Operand& output : layers_[step].outputs) {
      if (output.value != kAbsent && layers_.readers(output.value).empty())
        release(output.value, step);
    }
  }

  void take_inputs(LayerId id) {
    const auto take_from_outside = [&](const Operand& input) {
      const LayerId producer = input.value == kAbsent ? kAbsent : layers_.producer(input.value);
      if (producer == kAbsent || step_of(producer) != step_of(id)) take(input, id);
    };
    std::ranges::for_each(layers_[id].inputs, take_from_outside);
    // What its bodies capture is among the reads alone.
    for (const ValueId read : layers_[id].reads) take_from_outside({read});
  }

  // An integer chip has no floats between a layer and the activation that holds its quantizer.
  Operand as_stored(Operand output) const {
    if (!has_only_integers_ || output.value == kAbsent || output.quantization) return output;
    const std::span<const LayerId> readers = layers_.readers(output.value);
    if (readers.size() == 1 && closes_a_quantized_layer(layers_, readers[0]))
      output.quantization = layers_[readers[0]].outputs[0].quantization;
    return output;
  }

  void take(const Operand& operand, LayerId id) {
    if (operand.value == kAbsent || held_[operand.value] > 0 || is_counted_[operand.value]) return;
    const std::optional<double> size = bytes_of(layers_, operand, float_type_);
    const double bytes = size.value_or(0);
    if (layers_.analysis().constants().contains(operand.value)) {
      is_counted_[operand.value] = true;
      total_.weight_bytes += bytes;
      return;
    }
    if (!size && total_.unsized_layer == kAbsent) total_.unsized_layer = id;
    taken_.push_back(operand.value);
    held_[operand.value] = bytes;
    alive_ += bytes;
  }

  // A value stays if the piece of `step` makes it for someone else too.
  void release(ValueId value, LayerId step) {
    const auto is_inside = [&](LayerId id) {
      return id != kAbsent && plan_.piece_of(id) == plan_.piece_of(step);
    };
    const bool leaves =
        is_inside(layers_.producer(value)) &&
        (layers_.is_graph_output(value) || !std::ranges::all_of(layers_.readers(value), is_inside));
    if (!leaves) alive_ -= std::exchange(held_[value], 0);
  }

  const Layers& layers_;
  const query::Fusions& fusions_;
  const Plan& plan_;
  DType float_type_;
  bool has_only_integers_;
  std::vector<double> held_;
  std::vector<LayerId> last_step_;  // of those in the piece that read each value
  std::vector<bool> is_counted_;
  std::vector<ValueId> taken_;
  double alive_ = 0;
  Footprint total_;
};

}  // namespace

Footprint target_footprint(const Layers& layers, const Target& target, const Verdicts& verdicts,
                           const Plan& plan) {
  FootprintMeter meter(layers, target, verdicts, plan);
  for (const Piece& piece : plan.pieces()) {
    if (piece.on_target) meter.add(piece);
  }
  return meter.total();
}

}  // namespace opfit
