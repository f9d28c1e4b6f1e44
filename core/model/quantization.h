// What a TFLite file states of a tensor beside its type. ONNX says the same with nodes.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/model/type.h"

namespace opfit {

// real = (stored - zero_point) * scale. Only a tensor of integers has one.
struct Quantization {
  // As many of one as of the other: one, or one for each index along the axis, or for each block.
  std::vector<float> scales;
  std::vector<std::int64_t> zero_points;
  std::int64_t axis = 0;
  std::int64_t block_size = 0;  // along the axis; the scales then have the tensor's rank

  bool operator==(const Quantization&) const = default;
};

using QuantizationPtr = std::shared_ptr<const Quantization>;

// The last two have no producer, and are neither inputs nor constants.
enum class Storage : std::uint8_t {
  kOrdinary,
  kVariable,  // starts as real zeros; its readers overwrite it, and it lasts from run to run
  kScratch,   // memory that a custom operator works in
};

struct StatedTensor {
  Type type;                     // of an input, its element alone; unknown if it is left out
  QuantizationPtr quantization;  // null for plain numbers
  Storage storage = Storage::kOrdinary;
};

// A node's own copy, since a kernel or a shape rule sees no Graph.
struct StatedOperands {
  std::vector<StatedTensor> inputs;
  std::vector<StatedTensor> outputs;
  std::vector<StatedTensor> intermediates;  // the formats of an LSTM's gates
};

}  // namespace opfit
