// An Assembly is a model of either format while it is being written. Its operators take Helds: a
// tensor of the old model, as some arrangement of one of the new. An operator that needs another
// order of axes just asks for it, and only what is then still out of order costs a Transpose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "transform/convert/arrangement.h"
#include "transform/convert/format.h"
#include "transform/convert/remarks.h"

namespace opfit::conversion {

using TensorId = std::size_t;

struct Held {
  TensorId tensor = kAbsent;
  Format format;
  Arrangement arrangement;

  bool is_absent() const { return tensor == kAbsent; }
  const Shape& shape() const { return arrangement.shape(); }
  std::int64_t rank() const { return std::ssize(shape()); }
  std::int64_t size() const { return element_count(shape()).value_or(0); }
};

using Helds = std::vector<Held>;

Held reshaped(Held x, Shape shape);
// With axes of 1 in front, if it has fewer.
Held with_rank(const Held& x, std::int64_t rank);

class Assembly {
 public:
  struct Result {
    Shape shape;
    Format format;
  };

  virtual ~Assembly() = default;

  // What is added from now on comes from this node, and is named after `name`.
  void work_on(OriginPtr origin, std::string name);
  void remark(std::string text) { add_remark(remarks_, std::move(text), origin_); }
  // The order that operators take where any would do, if they have that many axes.
  void favour(Order order) { favoured_ = std::move(order); }

  Held input(std::string name, Shape shape, Format format);
  // What a refused node would have given, so that the nodes behind it can still be tried.
  Held stand_in(Shape shape, Format format);
  // Names the tensor that holds it, if the node at hand made that.
  void name(const Held& x, std::string name);
  void output(const Held& x, const std::string& name);

  Held constant(Tensor elements, QuantizationPtr quantization = nullptr);
  Held numbers(DType type, Shape shape, const std::vector<double>& values);
  bool is_constant(const Held& x) const { return tensors_[x.tensor].elements.has_value(); }
  // Of a constant: as it is stored, and the numbers that it stands for.
  Tensor elements(const Held& x) { return *tensors_[settled(x).tensor].elements; }
  Tensor reals(const Held& x);

  Held transposed(const Held& x, const Order& order);
  // In a tensor of its own shape and order.
  Held settled(const Held& x);
  // The order of axes in which these, of one rank, need the least moving.
  Order order_for(const Helds& operands) const;
  // Where the last axis of `x` is a flattened map, it stays in the order in which that lies, and
  // the last axis of constant weights gets that order too.
  void follow_with_weights(Held& x, Held& weights);

  // An operator of the new model's format. An absent input is left out.
  Held add(std::string_view op, const Helds& inputs, Result result, Attributes attributes = {});
  Helds add_giving(std::string_view op, const Helds& inputs, const std::vector<Result>& results,
                   Attributes attributes = {});
  // One that treats every element of its first input alike, and so takes it as it lies.
  Held mapped(std::string_view op, Helds inputs, Format format, Attributes attributes = {});
  // One whose inputs broadcast.
  Held broadcast(std::string_view op, Helds inputs, Format format, Attributes attributes = {});

 protected:
  struct Slot {
    std::string name;
    Shape shape;
    Format format;
    std::optional<Tensor> elements;
  };

  struct Step {
    std::string op;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    Attributes attributes;
    OriginPtr origin;
    std::string domain;  // of one that is to stay as it is
  };

  // Both take what is settled.
  virtual Held add_transpose(const Held& x, const Order& order) = 0;
  virtual Held add_reshape(const Held& x, const Shape& shape) = 0;
  // The most axes over which `op` broadcasts.
  virtual std::int64_t broadcast_rank(std::string_view op) const = 0;

  // The tensor that holds it, as it lies.
  Held holder_of(const Held& x) const;
  // Leaves out the steps that no output needs, and makes names unique. For each tensor, the
  // result tells whether it is still used.
  std::vector<bool> tidy_up();

  std::vector<Slot> tensors_;
  std::vector<Step> steps_;
  std::vector<TensorId> inputs_;
  std::vector<TensorId> outputs_;
  Remarks remarks_;

 private:
  Held add_tensor(Slot slot);
  Held settled_constant(const Held& x);
  Held moved(const Held& x);
  std::int64_t cost_of(const Held& x, const Order& order) const;

  OriginPtr origin_;
  std::string name_;
  TensorId first_own_ = 0;  // of the tensors that the node at hand has made
  Order favoured_;
  std::map<std::pair<TensorId, Arrangement>, Held> settled_;
};

}  // namespace opfit::conversion
