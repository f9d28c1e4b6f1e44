// A gate's sum has 3 bits before its point, and its opening none. The cell's scale is a power of 2.
#include <cmath>
#include <span>
#include <vector>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/fractions.h"
#include "core/ops/tflite/lstm.h"
#include "core/ops/tflite/operands.h"
#include "core/ops/tflite/sequences.h"

namespace opfit::ops::lite {
namespace {

using kernels::Multiplier;
using Words = std::vector<std::int32_t>;

constexpr std::size_t kHiddenIntermediate = 4;

std::int32_t as_word(std::int64_t x) { return kFractions16.shifted(x, 0); }

class IntegerLstm {
 public:
  IntegerLstm(const Call& call, const LstmInputs& at)
      : call_(call),
        node_(call.node),
        at_(at),
        hidden_(input_format(node_, at.hidden)),
        cell_scale_(input_format(node_, at.cell()).scale),
        cell_bits_(15 + static_cast<int>(std::lround(std::log2(cell_scale_)))) {
    if (node_.stated->intermediates.size() != kHiddenIntermediate + 1 ||
        call.input(0).type() != DType::kInt8 || hidden_.type != DType::kInt8 ||
        call.input(at.cell()).type() != DType::kInt16)
      fail("opfit has a kernel for an integer LSTM only with int8 data and 16-bit gates");
    if (cell_bits_ < 0 || cell_bits_ > 6) fail("the cell has a scale of {}", cell_scale_);
  }

  void step(const Tensor& x, LstmState& state) const {
    const Tensor input = steps_of(x, input_format(node_).zero_point);
    const Tensor hidden = steps_of(state.hidden, hidden_.zero_point);
    const Integers before = state.cell.to_integers();
    Words cell(before.begin(), before.end());
    const auto opening = [&](Gate gate) { return opening_of(gate, input, hidden, cell); };
    const Words kept = opening(kForgetGate);
    const Words news = opening(kCellGate);
    const Words admitted =
        call_.optional(at_.weights(kInputGate)) != nullptr ? opening(kInputGate) : Words();
    const std::int32_t clip = clip_in_steps("cell_clip", cell_scale_, INT16_MAX);
    for (std::size_t index = 0; index < cell.size(); ++index) {
      const std::int32_t share = admitted.empty() ? INT16_MAX - kept[index] : admitted[index];
      cell[index] = as_word(kernels::halved(kept[index] * cell[index], 15) +
                            kernels::halved(share * news[index], 15 + cell_bits_));
      if (clip > 0) cell[index] = std::clamp(cell[index], -clip, clip);
    }
    state.cell = cast(Tensor::of(state.cell.shape(), cell), DType::kInt16);
    state.hidden = result_of_step(opening(kOutputGate), cell, state.cell.shape());
  }

 private:
  float scale_of(std::size_t input) const { return input_format(node_, input).scale; }

  std::int32_t clip_in_steps(std::string_view option, float scale, std::int32_t most) const {
    return std::clamp(saturated(std::trunc(node_.real(option, 0) / scale)), 0, most);
  }

  Tensor biased(const Tensor& sums, std::size_t bias) const {
    return call_.optional(bias) != nullptr ? add(sums, call_.input(bias)) : sums;
  }

  Words opening_of(Gate gate, const Tensor& input, const Tensor& hidden, const Words& cell) const {
    const bool normalizes = call_.optional(at_.norm(gate)) != nullptr;
    const float unit =
        normalizes ? format_of(node_.stated->intermediates[gate], "a gate").scale : 0x1p-12F;
    Words sums(cell.size());
    const auto accumulate = [&](const Tensor& terms, float scale) {
      const Multiplier by = Multiplier::of(scale / unit);
      for (std::size_t index = 0; index < sums.size(); ++index)
        sums[index] =
            as_word(std::int64_t{sums[index]} + by.times(terms.values<std::int32_t>()[index]));
    };
    accumulate(biased(byte_products(call_, input, at_.weights(gate)),
                      normalizes ? kAbsent : at_.bias(gate)),
               scale_of(at_.weights(gate)) * scale_of(0));
    accumulate(byte_products(call_, hidden, at_.recurrent(gate)),
               scale_of(at_.recurrent(gate)) * hidden_.scale);
    if (const Tensor* peephole = call_.optional(at_.peephole(gate))) {
      accumulate(
          multiply(Tensor::of({input.shape()[0], peephole->size()}, cell), steps_of(*peephole, 0)),
          std::ldexp(scale_of(at_.peephole(gate)), cell_bits_ - 15));
    }
    if (normalizes) normalize(gate, sums);
    for (std::int32_t& sum : sums)
      sum = gate == kCellGate ? kFractions16.tanh(sum, 3) : kFractions16.logistic(sum, 3);
    return sums;
  }

  // The mean and each deviation have 10 more bits.
  void normalize(Gate gate, Words& sums) const {
    const float scale = scale_of(at_.norm(gate));
    const Integers weights = call_.input(at_.norm(gate)).to_integers();
    require_type(call_.input(at_.bias(gate)), DType::kInt32, "a bias");
    const std::span<const std::int32_t> bias = call_.input(at_.bias(gate)).values<std::int32_t>();
    const std::int64_t cells = std::ssize(weights);
    const Multiplier result = Multiplier::of(scale * 4096.0);
    for (std::size_t first = 0; first < sums.size(); first += cells) {
      const std::span row = std::span(sums).subspan(first, cells);
      std::int64_t total = 0;
      std::int64_t squares = 0;
      for (const std::int64_t sum : row) {
        total += sum;
        squares += sum * sum;
      }
      const std::int64_t mean = total * 1024 / cells;
      const std::int64_t variance = ((squares * ((1 << 20) / cells)) - (mean * mean)) / (1 << 20);
      const Multiplier by =
          inverse_root_of(saturated(variance > 0 ? variance : std::trunc(10000 * scale)));
      for (std::int64_t index = 0; index < cells; ++index) {
        const auto deviation = static_cast<std::int32_t>((std::int64_t{1024} * row[index]) - mean);
        const std::int64_t fine = (by.times(deviation) * weights[index]) + bias[index];
        row[index] = as_word(result.times(kernels::halved(static_cast<std::int32_t>(fine), 10)));
      }
    }
  }

  Tensor result_of_step(Words shown, const Words& cell, const Shape& shape) const {
    Format inner = format_of(node_.stated->intermediates[kHiddenIntermediate], "the hidden state");
    inner.type = DType::kInt8;
    inner.range = integer_range(DType::kInt8);
    const Multiplier by = Multiplier::of(0x1p-30F / inner.scale);
    for (std::size_t index = 0; index < shown.size(); ++index)
      shown[index] = by.times(shown[index] * kFractions16.tanh(cell[index], cell_bits_));
    if (call_.optional(at_.projection()) == nullptr) return stored(Tensor::of(shape, shown), inner);
    // Here LiteRT negates the zero point, which moves the ends at which it saturates.
    inner.zero_point = -std::max(inner.zero_point, -INT32_MAX);
    const Tensor steps = steps_of(stored(Tensor::of(shape, shown), inner), inner.zero_point);
    const Multiplier projected =
        Multiplier::of(scale_of(at_.projection()) * inner.scale / hidden_.scale);
    Format y = hidden_;
    if (const std::int32_t clip = clip_in_steps("proj_clip", output_format(node_).scale, INT8_MAX))
      y.range = {-clip, clip};
    const Tensor sums =
        biased(byte_products(call_, steps, at_.projection()), at_.projection_bias());
    return stored(
        each_of<std::int32_t>(sums, [&](std::int32_t sum) { return projected.times(sum); }), y);
  }

  const Call& call_;
  const Node& node_;
  const LstmInputs& at_;
  Format hidden_;
  float cell_scale_;
  int cell_bits_;  // before its point
};

}  // namespace

void integer_lstm_step(const Call& call, const LstmInputs& at, const Tensor& x, LstmState& state) {
  IntegerLstm(call, at).step(x, state);
}

}  // namespace opfit::ops::lite
