// A Signal is one tensor of a model's mathematics, in all the number formats that it passes
// through: a layer's result, its quantized form and each dequantized copy are one Signal.
//
// Invariant: signals are in dependency order, and every input and layer's result is in one. They
// refer to their Layers, which must outlive them.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "core/analysis/layers.h"
#include "core/ops/number_format.h"

namespace opfit {

using SignalId = std::size_t;

struct Signal {
  LayerId layer = kAbsent;  // absent for an input
  std::size_t result = 0;   // which of the layer's
  // What a run can show: the layer's result, then those of layers that only convert it.
  std::vector<ValueId> values;
  std::vector<SignalId> sources;  // what the layer reads at run time, in its operands' order
  // An activation, a bias or a BatchNormalization that alone reads a signal follows it. Exporters
  // and quantizers fold such a layer into its leader.
  SignalId leader = kAbsent;
  SignalId follower = kAbsent;
};

class Signals {
 public:
  explicit Signals(const Layers& layers);

  const Layers& layers() const { return layers_; }
  std::size_t size() const { return signals_.size(); }
  const Signal& operator[](SignalId id) const { return signals_[id]; }
  // kAbsent for a constant.
  SignalId of(ValueId value) const { return of_value_[value]; }
  // Empty for an input.
  std::string_view op(SignalId id) const;

  bool is_quantized(ValueId value) const { return formats_.contains(value); }
  std::optional<StatedFormat> quantization(ValueId value) const;
  // Whether it holds floats or stands for them, unlike an index or a mask.
  bool is_real(ValueId value) const;
  // How the integers of `value` stand for real numbers, if they do.
  std::optional<NumberFormat> format(ValueId value, const Shape& shape) const;
  // `tensor`, which holds `value`, dequantized if need be.
  Tensor real_numbers(ValueId value, const Tensor& tensor) const;

 private:
  void add_format(const Operand& operand);
  bool only_converts(const Layer& layer) const;
  void add_results(LayerId id);
  void add_aliases();
  void link_followers();

  const Layers& layers_;
  std::vector<Signal> signals_;
  std::vector<SignalId> of_value_;
  std::unordered_map<ValueId, StatedFormat> formats_;
};

}  // namespace opfit
