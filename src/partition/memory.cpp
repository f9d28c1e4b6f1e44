#include "partition/memory.h"

#include <algorithm>
#include <utility>

#include "analysis/bytes.h"

namespace opfit {
namespace {

class FootprintMeter {
 public:
  FootprintMeter(const Layers& layers, DType assumed_type)
      : layers_(layers),
        assumed_type_(assumed_type),
        held_(layers.graph().values().size()),
        last_reader_(held_.size(), kAbsent),
        is_counted_(held_.size()) {}

  void add(const Piece& piece, const Plan& plan) {
    for (const LayerId id : piece.layers) {
      for (const ValueId read : layers_[id].reads) last_reader_[read] = id;
    }
    double alive = 0;
    for (const LayerId id : piece.layers) {
      for (const Operand& input : layers_[id].inputs) alive += take(input);
      for (const Operand& output : layers_[id].outputs) alive += take(output);
      total_.peak_bytes = std::max(total_.peak_bytes, alive);
      for (const ValueId read : layers_[id].reads) {
        if (last_reader_[read] == id && !leaves(read, id, plan))
          alive -= std::exchange(held_[read], 0);
      }
    }
    for (const ValueId value : taken_) held_[value] = 0;
    taken_.clear();
  }

  const Footprint& total() const { return total_; }

 private:
  // The bytes of activations that this adds.
  double take(const Operand& operand) {
    if (operand.value == kAbsent || held_[operand.value] > 0 || is_counted_[operand.value])
      return 0;
    const double bytes = bytes_of(layers_, operand, assumed_type_).value_or(0);
    if (layers_.analysis().constants().contains(operand.value)) {
      is_counted_[operand.value] = true;
      total_.weight_bytes += bytes;
      return 0;
    }
    taken_.push_back(operand.value);
    return held_[operand.value] = bytes;
  }

  // Whether the piece of `reader` makes the value for someone else too.
  bool leaves(ValueId value, LayerId reader, const Plan& plan) const {
    const auto is_inside = [&](LayerId id) {
      return id != kAbsent && plan.piece_of(id) == plan.piece_of(reader);
    };
    return is_inside(layers_.producer(value)) &&
           (layers_.is_graph_output(value) ||
            !std::ranges::all_of(layers_.readers(value), is_inside));
  }

  const Layers& layers_;
  DType assumed_type_;
  std::vector<double> held_;
  std::vector<LayerId> last_reader_;
  std::vector<bool> is_counted_;
  std::vector<ValueId> taken_;
  Footprint total_;
};

}  // namespace

Footprint target_footprint(const Layers& layers, const Plan& plan, DType assumed_type) {
  FootprintMeter meter(layers, assumed_type);
  for (const Piece& piece : plan.pieces()) {
    if (piece.on_target) meter.add(piece, plan);
  }
  return meter.total();
}

}  // namespace opfit
