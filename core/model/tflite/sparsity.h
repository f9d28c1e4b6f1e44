// Weights of which a file holds only some elements, or some blocks of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/model/stored_tensor.h"

namespace opfit::tflite {

// The held elements are the leaves of a tree, with a level for each axis and each axis of a block.
struct Sparsity {
  struct Level {
    bool is_dense = true;
    std::int32_t dense_size = 0;
    // Otherwise, the children of parent n are those from indices[segments[n]] to before
    // indices[segments[n + 1]].
    std::vector<std::int32_t> segments;
    std::vector<std::int32_t> indices;
  };

  std::vector<std::int32_t> traversal_order;  // the axis of each level; a block's count on
  std::vector<std::int32_t> block_map;        // the tensor's axis for each of a block's
  std::vector<Level> levels;
};

// Throws unless it describes a tensor of that shape.
std::int64_t held_elements(const Sparsity& sparsity, const Shape& shape);

// `out` is the whole tensor, and is zeros so far.
void spread_elements(const StoredTensor& tensor, std::span<std::byte> out);

}  // namespace opfit::tflite
