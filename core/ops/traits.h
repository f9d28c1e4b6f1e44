// What opfit knows of an operator, stated once, in its entry in a file of ops/families/.
//
// An operator without an entry has the family kUnknown: no shape, no count of MACs, and no kernel.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/model/graph.h"

namespace opfit {
struct Inference;
}

namespace opfit::ops {

struct Call;
struct QuantizedForm;
struct Signature;

enum class Family : std::uint8_t {
  kOther,
  kUnknown,
  kUnary,        // a function of one number; any further operands are scalars
  kArithmetic,   // on numbers that broadcast
  kLogic,        // tests, choices and bits, of operands that broadcast
  kCast,         // the same values in another type
  kConversion,   // to or from a quantized format
  kMovement,     // copies its data's elements, whatever their values
  kMeasure,      // reads a shape, and no element
  kConvolution,  // these two have a Window
  kPool,
  kGlobalPool,
  kReduction,
  kMatrixProduct,
  kRanking,  // picks by order, so that the least change of a value can change all of the result
  kRandom,
  kContainer,  // takes sequences or optionals
  kControlFlow,
};

enum class Property : std::uint16_t {
  kNoProperty = 0,
  kActivation = 1U << 0U,  // chips fuse it, so quantizers leave floats between it and a product
  kAffine = 1U << 1U,      // with a constant operand, it scales or shifts
  kCommutative = 1U << 2U,
  kIdentity = 1U << 3U,        // it changes nothing, unless a third input asks for training
  kSelects = 1U << 4U,         // each element of its result is one that it was given
  kKeepsFormat = 1U << 5U,     // as with all movement, its result has its data's number format
  kMakesNegatives = 1U << 6U,  // even of operands that have none, as all weights do
  kMindsSign = 1U << 7U,       // it takes integers, and treats negative ones apart
  kMindsType = 1U << 8U,       // float32 cannot stand in for a float16 operand
  kTakesMaps = 1U << 9U,       // as with all convolutions and pools, its data are feature maps
  kChannelsLast = 1U << 10U,   // those maps are NHWC
  kReordersAxes = 1U << 11U,   // as in all matrix products, its data's axes lose their meaning
  kTransposed = 1U << 12U,     // of a convolution
  kSizedByValues = 1U << 13U,  // its inputs' shapes do not settle its results'
  kStandsIn = 1U << 14U,       // a Layer counts it as the operator that it is `like`
};

constexpr Property operator|(Property one, Property other) {
  return Property{
      static_cast<std::uint16_t>(static_cast<unsigned>(one) | static_cast<unsigned>(other))};
}

enum class OperandRole : std::uint8_t {
  kData,
  kWeights,
  kBias,
  kSetting,  // shapes, axes, indices, conditions, bounds, scales and statistics
};

using enum Family;
using enum Property;
using enum OperandRole;

// The role of each input. The last one that is given holds for the rest.
class OperandRoles {
 public:
  constexpr OperandRoles(std::initializer_list<OperandRole> roles) {
    roles_.fill(roles.end()[-1]);
    std::ranges::copy(roles, roles_.begin());
  }
  OperandRole operator[](std::size_t input) const { return roles_[std::min(input, kMost - 1)]; }

 private:
  static constexpr std::size_t kMost = 12;
  std::array<OperandRole, kMost> roles_{};
};

// Operators that only change a number format, under any vendor's name. All take the tensor first.
enum class Conversion : std::uint8_t {
  kNone,
  kQuantize,
  kDequantize,
  kRoundTrip,  // float to float, as FixNeuron
};

struct Bounds {
  float least = -std::numeric_limits<float>::infinity();
  float most = std::numeric_limits<float>::infinity();
};

// These are empty if unknown.
using Count = std::optional<double>;
using Rank = std::optional<std::int64_t>;
// One for each result; the last holds for the rest.
using Ranks = std::vector<Rank>;

using Kernel =
    std::variant<std::monostate, Tensor (*)(const Call&), std::vector<Tensor> (*)(const Call&)>;

// A rule throws a refusal if the node is malformed.
using TypeRule = Inference (*)(const Signature&);
using ShapeRule = std::optional<Dims> (*)(const Signature&);
using RankRule = Ranks (*)(const Signature&);

struct Traits {
  Family family = kOther;
  Property properties = kNoProperty;
  OperandRoles roles = {kData, kSetting};
  // The standard operator of which it is a variant: Conv, for FusedConv or QLinearConv.
  std::string_view like;
  Conversion conversion = Conversion::kNone;
  // Of an operator such as QLinearConv, where it keeps its scales and zero points.
  QuantizedForm (*form)(const Node&) = nullptr;
  Bounds bounds;  // of its result, whatever its operands
  // The power of its largest tensor's size that bounds its work.
  float growth = 1;

  // Its results, where ONNX has no schema for it. The node has a first input and an output.
  TypeRule types = nullptr;
  // The shape of its results where onnx's inference is wrong or leaves it open; otherwise empty.
  ShapeRule shape = nullptr;
  // Ranks that ONNX fixes, but that its inference gives up on when an operand comes at run time.
  RankRule ranks = nullptr;
  // The multiply-accumulates of its products. Null if it has no products.
  Count (*macs)(const Signature&, const Type& result) = nullptr;

  // Table::add sets these.
  std::string_view domain;
  std::string_view name;
  Kernel kernel;

  bool is(Family one) const { return family == one; }
  bool has(Property one) const { return (properties | one) == properties; }
  bool has_window() const { return is(kConvolution) || is(kPool); }
  bool is_elementwise() const {
    return is(kUnary) || is(kArithmetic) || is(kLogic) || is(kCast) || has(kIdentity);
  }
  bool keeps_format() const { return is(kMovement) || has(kKeepsFormat); }
  // Whether its result is made of the elements of its data, in whatever type or format.
  bool keeps_values() const {
    return is(kMovement) || is(kCast) || is(kConversion) || has(kSelects);
  }
  // Whether it moves several tensors into one.
  bool joins() const { return is(kMovement) && roles[1] == kData; }

  // The traits of the operator that a Layer counts it as.
  const Traits& plain() const;

  // Of a node's or a layer's inputs, the first run of those that are data.
  template <class Input>
  std::span<const Input> data_among(const std::vector<Input>& inputs) const {
    std::size_t first = 0;
    while (first < inputs.size() && roles[first] != kData) ++first;
    std::size_t end = first;
    while (end < inputs.size() && roles[end] == kData) ++end;
    return std::span(inputs).subspan(first, end - first);
  }
};

// A look-up by name. Analysis::traits and Layer::traits hold the answers for a graph.
const Traits& traits_of(std::string_view op, std::string_view domain = {});
inline const Traits& traits_of(const Node& node) { return traits_of(node.op, node.domain); }

}  // namespace opfit::ops
