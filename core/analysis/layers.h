// A Layer is one operator with its number formats, however the file spells them: a float Conv, a
// DequantizeLinear-Conv-QuantizeLinear group, a QLinearConv, a FixNeuron-wrapped Conv and TFLite's
// CONV_2D are all one Conv layer.
//
// Invariants: layers are in dependency order. Each working node is in exactly one layer, except a
// shared DequantizeLinear, which is in every layer that reads it. Layers refer to their Analysis,
// which must outlive them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/analysis/number_formats.h"

namespace opfit {

using LayerId = std::size_t;

struct Operand {
  ValueId value = kAbsent;  // what the layer exchanges with others: the integers, if it converts
  std::optional<StatedFormat> quantization;
  // Whether the layer itself dequantizes this input, or quantizes this output. Otherwise any
  // quantization is implied by a neighbour, as for a MaxPool on 8-bit data.
  bool converted = false;
};

// Of an operator such as QLinearConv.
Operand operand_of(const Analysis& analysis, const Node& node, const ops::QuantizedForm& form,
                   const ops::OperandSlots& slots);

struct Layer {
  // The float operator: "Conv" for a QLinearConv. One with no standard twin keeps its domain, as
  // in "com.microsoft.FusedConv".
  std::string op;
  const ops::Traits* traits;  // of that operator
  NodeId node;                // the one that computes
  // In order: dequantizers of run-time inputs, `node`, then quantizers and no-ops on its results.
  // A weight's dequantizer is folded, and is not among them.
  std::vector<NodeId> nodes;
  std::vector<Operand> inputs;  // in the float operator's order
  std::vector<Operand> outputs;
  std::vector<ValueId> reads;  // the run-time values that it needs from outside, each once
  // Of a layer with state, the one with state before it, which must run first. Else kAbsent.
  LayerId after = kAbsent;
  std::shared_ptr<const Node> twin;  // see Layers::twin
};

// The operator of a node that is not one like QLinearConv, as a Layer would name it.
std::string plain_name(const Node& node);

class Layers {
 public:
  explicit Layers(const Analysis& analysis);

  const Analysis& analysis() const { return *analysis_; }
  const Graph& graph() const { return analysis_->graph(); }

  std::size_t size() const { return layers_.size(); }
  const Layer& operator[](LayerId id) const { return layers_[id]; }
  auto begin() const { return layers_.begin(); }
  auto end() const { return layers_.end(); }
  const Node& node(LayerId id) const { return graph().node(layers_[id].node); }
  // The node to ask for the attributes and the inputs of the layer's `op`, by ONNX's names and
  // order: its own node, or for TFLite what ops::twin_of gives.
  const Node& twin(LayerId id) const { return layers_[id].twin ? *layers_[id].twin : node(id); }
  // Whether its feature maps are NHWC.
  bool is_channels_last(LayerId id) const;
  // Of the weights of a layer that has_weights; negative if counted from the back.
  std::int64_t output_channel_axis(LayerId id) const;

  // kAbsent for a graph input or a constant.
  LayerId producer(ValueId value) const { return producers_[value]; }
  std::span<const LayerId> readers(ValueId value) const { return readers_[value]; }
  bool is_graph_output(ValueId value) const { return graph_outputs_[value]; }
  // Whether the value is an image-like tensor with its channels on axis 1.
  bool is_feature_map(ValueId value) const { return feature_maps_[value]; }
  // Whether any activation has a quantized format.
  bool is_quantized() const { return quantized_; }

 private:
  const Analysis* analysis_;
  std::vector<Layer> layers_;
  std::vector<LayerId> producers_;
  std::vector<std::vector<LayerId>> readers_;
  std::vector<bool> graph_outputs_;
  std::vector<bool> feature_maps_;
  bool quantized_ = false;
};

// "Conv, Relu": each operator of `members` once, and "..." for those beyond `most`.
std::string operators_of(const Layers& layers, std::span<const LayerId> members, std::size_t most);

// Whether it is a product and no more, whose second input is weights, and any third a bias.
bool has_weights(const Layer& layer);

// For each value, whether it has its channels on axis 1. Convolutions and pools say so of their
// operands, and operators that do not care about the order of axes pass it on, both ways.
std::vector<bool> find_feature_maps(const Layers& layers);

}  // namespace opfit
