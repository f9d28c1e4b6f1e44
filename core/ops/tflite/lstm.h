#pragma once

#include <cstddef>
#include <cstdint>

#include "core/ops/call.h"

namespace opfit::ops::lite {

enum Gate : std::uint8_t { kInputGate, kForgetGate, kCellGate, kOutputGate };

// Where one direction of an LSTM has its inputs. Without an input gate, that is 1 less the forget
// gate.
struct LstmInputs {
  std::size_t weights(Gate gate) const { return first + gate; }
  std::size_t recurrent(Gate gate) const { return first + 4 + gate; }
  std::size_t peephole(Gate gate) const {
    return gate == kCellGate ? kAbsent : first + 8 + (gate == kOutputGate ? 2 : gate);
  }
  std::size_t bias(Gate gate) const { return first + 11 + gate; }
  std::size_t projection() const { return first + 15; }
  std::size_t projection_bias() const { return first + 16; }
  std::size_t cell() const { return hidden + 1; }
  std::size_t norm(Gate gate) const { return norms == kAbsent ? kAbsent : norms + gate; }
  std::size_t extra(Gate gate) const { return extras == kAbsent ? kAbsent : extras + gate; }

  std::size_t first;
  std::size_t hidden;
  std::size_t norms = kAbsent;
  std::size_t extras = kAbsent;
};

struct LstmState {
  Tensor hidden;
  Tensor cell;
};

// One step with 8-bit inputs and weights, and 16-bit gates and cells. The shapes have been checked.
void integer_lstm_step(const Call& call, const LstmInputs& at, const Tensor& x, LstmState& state);

}  // namespace opfit::ops::lite
