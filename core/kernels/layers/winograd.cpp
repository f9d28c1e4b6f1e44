// A 3x3 convolution in 16 products for each tile of 2x2 results, where the plain way takes 36.
// The weights are transformed anew in each task: stored, they would take 3.6 times the memory.
#include <algorithm>

#include "core/kernels/layers/task.h"

namespace opfit::kernels {
namespace {

constexpr std::int64_t kPlanes = 16;
// Keeps the planes off each other's cache sets, and leaves room for a kernel's overshoot.
constexpr std::int64_t kPlaneGapBytes = 64;

class WinogradTask {
 public:
  explicit WinogradTask(const Task& task)
      : task_(task),
        kernels_(task.set.winograd),
        packing_(task.set.integer_packing),
        channels_(task.job.filters.inputs),
        tile_columns_(ceiling(task.job.x.width.output, 2)),
        tiles_(ceiling(task.rows.size(), 2) * tile_columns_),
        input_plane_(rounded_up(tiles_ * channels_, 32) + (kPlaneGapBytes / 2)),
        weight_plane_((channels_ * packing_.panel) + (kPlaneGapBytes / 2)) {
    thread_local std::array<Scratch, 5> scratch;
    inputs_ = scratch[0].get<std::int16_t>(kPlanes * input_plane_);
    weights_ = scratch[1].get<std::int16_t>(kPlanes * weight_plane_);
    products_ = scratch[2].get<std::int32_t>(tiles_ * product_row());
    sums_ = scratch[3].get<std::int32_t>(4 * tiles_ * kStrip);
    starts_ = scratch[4].get<std::int64_t>(tiles_);
    for (std::int64_t tile = 0; tile < tiles_; ++tile) starts_[tile] = tile * channels_ * 2;
  }

  void run() {
    const Interval rows{task_.rows.first, task_.rows.first + rounded_up(task_.rows.size(), 2)};
    const Band band =
        stage(task_.set, task_.job.x,
              {task_.image, rows, 2 * tile_columns_, task_.inputs(), Operands::kInt16});
    transform_inputs(band);
    for (std::int64_t first = task_.columns.first; first < task_.columns.end; first += kStrip) {
      const Interval strip = task_.strip_at(first);
      const StripOfBiases biases = task_.biases(strip, band);
      for (std::int64_t column = first; column < strip.end; column += packing_.panel) {
        transform_weights(column);
        multiply(column);
        transform_outputs(column - first, biases);
      }
      finish(strip);
    }
  }

 private:
  std::int64_t product_row() const { return (kPlanes * packing_.panel) + (kPlaneGapBytes / 4); }

  void transform_inputs(const Band& band) {
    for (std::int64_t tile = 0; tile < tiles_; ++tile) {
      const std::byte* corner = band.data + (2 * (tile / tile_columns_) * band.row_bytes) +
                                (2 * (tile % tile_columns_) * band.pixel_bytes);
      kernels_.inputs(reinterpret_cast<const std::int16_t*>(corner), band.row_bytes / 2, channels_,
                      inputs_ + (tile * channels_), input_plane_);
    }
  }

  void transform_weights(std::int64_t column) {
    const PackedFilters& filters = task_.job.filters;
    std::array<std::int16_t, kStrip> zero_points{};
    if (!filters.zero_points.empty()) {
      const std::int32_t* given = &filters.zero_points[(task_.group * filters.outputs) + column];
      for (std::int64_t index = 0; index < packing_.panel * packing_.group; ++index) {
        zero_points[index] = static_cast<std::int16_t>(given[index / packing_.group]);
      }
    }
    kernels_.weights(reinterpret_cast<const std::int8_t*>(filters.strip(task_.group, column)),
                     channels_ * packing_.panel, zero_points.data(), weights_, weight_plane_);
  }

  void multiply(std::int64_t column) {
    constexpr std::int64_t kOneSegment = 0;
    Lookahead ahead = task_.lookahead(column + packing_.panel, packing_.panel,
                                      kPlanes * ceiling(tiles_, kRowsOfATile));
    for (std::int64_t plane = 0; plane < kPlanes; ++plane) {
      kernels_.product(
          {.x = reinterpret_cast<const std::byte*>(inputs_ + (plane * input_plane_)),
           .starts = starts_,
           .rows = tiles_,
           .segments = &kOneSegment,
           .segment_count = 1,
           .depth = channels_,
           .weights = reinterpret_cast<const std::byte*>(weights_ + (plane * weight_plane_)),
           .columns = packing_.panel,
           .sums = reinterpret_cast<std::byte*>(products_ + (plane * packing_.panel)),
           .bias = kNoBiases.data(),
           .sums_stride = product_row() * 4,
           .lookahead = &ahead});
    }
  }

  void transform_outputs(std::int64_t column, const StripOfBiases& biases) {
    const std::int64_t row = 2 * tile_columns_ * kStrip;
    const std::int32_t* products = products_;
    for (std::int64_t down = 0; down < tiles_ / tile_columns_; ++down) {
      for (std::int64_t across = 0; across < tile_columns_; ++across, products += product_row()) {
        kernels_.outputs(products, packing_.panel, &biases[column],
                         sums_ + (2 * down * row) + (2 * across * kStrip) + column, row);
      }
    }
  }

  // Row by row if the last tiles overhang the result's width.
  void finish(Interval strip) {
    const std::int64_t width = task_.job.x.width.output;
    const std::int64_t run = width % 2 == 0 ? task_.pixels() : width;
    for (std::int64_t start = 0; start < task_.pixels(); start += run) {
      const std::int32_t* sums = sums_ + (start / width * 2 * tile_columns_ * kStrip);
      for (std::int64_t first = 0; first < run; first += kBlockRows) {
        task_.finish({start + first, start + std::min(first + kBlockRows, run)}, strip,
                     sums + (first * kStrip));
      }
    }
  }

  const Task& task_;
  const WinogradKernels& kernels_;
  const Packing& packing_;
  std::int64_t channels_;
  std::int64_t tile_columns_;
  std::int64_t tiles_;
  std::int64_t input_plane_;
  std::int64_t weight_plane_;
  std::int16_t* inputs_;    // [plane][tile][channel]
  std::int16_t* weights_;   // [plane], each a panel
  std::int32_t* products_;  // [tile][plane][column of a panel]
  std::int32_t* sums_;      // [row][column of pixels][column of a strip]
  std::int64_t* starts_;
};

}  // namespace

void run_winograd(const Task& task) { WinogradTask(task).run(); }

}  // namespace opfit::kernels
