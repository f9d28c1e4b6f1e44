// onnx's version converter trusts a model, forgets what it does not model, and takes quadratic
// time. So it is given only nodes that fit their schemas, a few at a time and cut off from their
// graph.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/error.h"
#include "core/model/onnx/rewriting.h"
#include "core/model/schema.h"

namespace opfit {

Error conversion_error(int opset, const std::string& why);

class ConversionBatch {
 public:
  ConversionBatch(int from, int to, Replacements& replacements)
      : from_(from), to_(to), replacements_(replacements) {}

  // Both throw if the converter fails. The node has no bodies.
  void add(const Node& node, const InputFacts& inputs);
  void finish();

 private:
  struct Member {
    const onnx::NodeProto* node;
    DType element;  // of its first input
    std::string nearest_mode;
  };

  std::string stand_in(const std::string& name);
  void add_input(const std::string& name, const Type& type, const std::optional<Tensor>& value);
  void hand_out(const onnx::GraphProto& converted);
  void restore(const Member& member, onnx::NodeProto& node) const;

  int from_;
  int to_;
  Replacements& replacements_;
  onnx::GraphProto graph_;
  std::vector<Member> members_;
  std::unordered_map<std::string, std::string> real_names_;  // by their stand-ins
};

}  // namespace opfit
