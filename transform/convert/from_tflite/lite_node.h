// The node of a TFLite model that is being written in ONNX's operators.
#pragma once

#include <cstddef>
#include <unordered_map>

#include "core/analysis/analysis.h"
#include "transform/convert/from_tflite/onnx_assembly.h"

namespace opfit::conversion::from_tflite {

class LiteNode;
// It returns the first result, gives any others, and calls `refuse` for a form that has no
// counterpart. A result is then rounded to the file's format, behind any fused activation.
using Rule = Held (*)(LiteNode&);

class LiteNode {
 public:
  LiteNode(const Analysis& analysis, OnnxAssembly& assembly) : out(assembly), analysis_(analysis) {}

  void add_input(ValueId value);
  void translate(NodeId id, Rule rule);
  // For a node that was refused.
  void stand_in(const Node& refused);
  Held read(ValueId value);
  Format format_of(ValueId value) const;

  const Node& node() const { return *node_; }
  bool has(std::size_t index) const { return node_->input(index) != kAbsent; }
  bool is_constant(std::size_t index) const {
    return analysis_.constants().contains(node_->input(index));
  }
  Held input(std::size_t index) { return has(index) ? read(node_->input(index)) : Held{}; }
  // For a kernel that takes its integers to be in its result's format, whatever the file says.
  Held copied(std::size_t index);
  // These refuse an input that is computed at run time.
  Shape integers(std::size_t index);
  std::int64_t axis(std::size_t index, std::int64_t rank);

  Shape shape(std::size_t index = 0) const;
  // In which the operator itself gives its result.
  Format format(std::size_t index = 0) const;
  void give(const Held& result, std::size_t index);

  OnnxAssembly& out;

 private:
  Held constant(ValueId value);
  Held activated(const Held& x, const Format& format);

  const Analysis& analysis_;
  const Node* node_ = nullptr;
  std::unordered_map<ValueId, Held> values_;
};

}  // namespace opfit::conversion::from_tflite
