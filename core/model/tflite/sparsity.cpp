#include "core/model/tflite/sparsity.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/model/elements.h"

namespace opfit::tflite {
namespace {

// How many children a node of one level may have, and how far apart they lie in the whole tensor.
struct Stride {
  std::int64_t extent = 0;
  std::int64_t step = 0;
};

void require_sound_sparsity(bool holds) {
  if (!holds) throw damaged("its sparse layout does not fit its shape");
}

std::vector<Stride> strides_of(const Sparsity& sparsity, const Shape& shape) {
  const std::vector<std::int32_t>& order = sparsity.traversal_order;
  const std::size_t levels = shape.size() + sparsity.block_map.size();
  require_sound_sparsity(levels <= 2 * shape.size() && sparsity.levels.size() == levels);
  std::vector<std::int32_t> all(levels);
  std::iota(all.begin(), all.end(), 0);
  require_sound_sparsity(std::ranges::is_permutation(order, all));
  std::vector<Stride> by_axis(levels);
  std::int64_t step = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; step *= shape[axis])
    by_axis[axis] = {shape[axis], step};
  for (std::size_t block = 0; block < sparsity.block_map.size(); ++block) {
    const std::size_t axis = sparsity.block_map[block];
    const std::int32_t own = shape.size() + block;
    const auto size = sparsity.levels[std::ranges::find(order, own) - order.begin()].dense_size;
    require_sound_sparsity(axis < shape.size() && size > 0 && by_axis[axis].extent >= size &&
                           by_axis[axis].extent % size == 0);
    by_axis[own] = {size, by_axis[axis].step};
    by_axis[axis] = {by_axis[axis].extent / size, by_axis[axis].step * size};
  }
  std::vector<Stride> by_level(levels);
  std::ranges::transform(order, by_level.begin(), [&](std::int32_t axis) { return by_axis[axis]; });
  return by_level;
}

struct Spreader {
  const StoredTensor& tensor;
  std::vector<Stride> strides;
  std::span<std::byte> out;

  void visit(std::size_t depth, std::int64_t node, std::int64_t place) const {
    if (depth == strides.size()) {
      const std::size_t width = bit_width(tensor.type) / 8;
      std::memcpy(&out[place * width], &tensor.mapped[node * width], width);
      return;
    }
    const Sparsity::Level& level = tensor.sparsity->levels[depth];
    const auto [extent, step] = strides[depth];
    if (level.is_dense) {
      for (std::int64_t at = 0; at < extent; ++at)
        visit(depth + 1, (node * extent) + at, place + (at * step));
      return;
    }
    for (std::int64_t child = level.segments[node]; child < level.segments[node + 1]; ++child)
      visit(depth + 1, child, place + (level.indices[child] * step));
  }
};

}  // namespace

std::int64_t held_elements(const Sparsity& sparsity, const Shape& shape) {
  const std::vector<Stride> strides = strides_of(sparsity, shape);
  std::int64_t nodes = 1;
  for (std::size_t depth = 0; depth < strides.size(); ++depth) {
    const Sparsity::Level& level = sparsity.levels[depth];
    const std::int64_t extent = strides[depth].extent;
    if (level.is_dense) {
      require_sound_sparsity(level.dense_size == extent);
      nodes *= extent;
      continue;
    }
    const auto is_inside = [&](std::int32_t index) { return index >= 0 && index < extent; };
    require_sound_sparsity(std::ssize(level.segments) == nodes + 1 && level.segments[0] == 0 &&
                           std::ranges::is_sorted(level.segments) &&
                           level.segments.back() == std::ssize(level.indices) &&
                           level.segments.back() <= nodes * extent &&
                           std::ranges::all_of(level.indices, is_inside));
    nodes = level.segments.back();
  }
  return nodes;
}

void spread_elements(const StoredTensor& tensor, std::span<std::byte> out) {
  Spreader{tensor, strides_of(*tensor.sparsity, tensor.shape), out}.visit(0, 0, 0);
}

}  // namespace opfit::tflite
