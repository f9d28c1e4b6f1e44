// Operators on boxes.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/ops/cast.h"
#include "core/ops/order.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

struct Interval {
  float low;
  float high;
};

using Box = std::array<Interval, 2>;

Box box_from(const float* numbers, bool is_centred) {
  Box box{};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const float first = numbers[axis];
    const float second = numbers[axis + 2];
    box[axis] = is_centred ? Interval{first - (second / 2), first + (second / 2)}
                           : Interval{std::min(first, second), std::max(first, second)};
  }
  return box;
}

// The boxes kept so far, coordinate by coordinate, so that several are compared at once.
class KeptBoxes {
 public:
  void add(const Box& box) {
    if (count_ % kBlock == 0) blocks_.emplace_back();
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      blocks_.back().low[axis][count_ % kBlock] = box[axis].low;
      blocks_.back().high[axis][count_ % kBlock] = box[axis].high;
    }
    blocks_.back().area[count_++ % kBlock] = area_of(box);
  }

  // Whether its intersection over union with any of them is above `most`.
  bool overlap(const Box& box, float most) const {
    return std::ranges::any_of(blocks_, [&, area = area_of(box)](const Block& block) {
      int hits = 0;
      for (std::size_t i = 0; i < kBlock; ++i) {
        const auto shared = [&](std::size_t axis) {
          const float high = block.high[axis][i];
          const float low = block.low[axis][i];
          return (high < box[axis].high ? high : box[axis].high) -
                 (low > box[axis].low ? low : box[axis].low);
        };
        const float height = shared(0);
        const float width = shared(1);
        const float common = height * width;
        const float ratio = common / (area + block.area[i] - common);
        hits |= static_cast<int>(height > 0) & static_cast<int>(width > 0) &
                static_cast<int>(ratio > most);
      }
      return hits != 0;
    });
  }

 private:
  static constexpr std::size_t kBlock = 16;
  using Lanes = std::array<float, kBlock>;
  // A lane that is not in use holds an empty box, which overlaps nothing.
  struct Block {
    std::array<Lanes, 2> low{};
    std::array<Lanes, 2> high{};
    Lanes area{};
  };

  static float area_of(const Box& box) {
    return (box[0].high - box[0].low) * (box[1].high - box[1].low);
  }

  std::vector<Block> blocks_;
  std::size_t count_ = 0;
};

struct Suppression {
  std::int64_t most_boxes = 0;
  float most_overlap = 0;
  std::optional<float> score_to_beat;
  bool is_centred = false;
};

Suppression suppression_of(const Call& call) {
  Suppression rule{.is_centred = call.node.integer("center_point_box", 0) != 0};
  if (const Tensor* most = call.optional(2)) {
    rule.most_boxes = integer_of(*most, "max_output_boxes_per_class");
  }
  if (const Tensor* most = call.optional(3)) rule.most_overlap = real_of(*most, "iou_threshold");
  if (rule.most_overlap < 0)
    fail("iou_threshold is {}, but must be from 0 to 1", rule.most_overlap);
  if (const Tensor* least = call.optional(4)) {
    rule.score_to_beat = real_of(*least, "score_threshold");
  }
  return rule;
}

// A score's key above the complement of its index, so that the first of equal scores is larger.
std::vector<std::uint64_t> candidates_among(std::span<const float> scores,
                                            const Suppression& rule) {
  std::vector<std::uint64_t> candidates;
  const bool takes_all = !rule.score_to_beat;
  const float least = rule.score_to_beat.value_or(0);
  for (std::uint32_t box = 0; box < scores.size(); ++box) {
    const float score = scores[box];
    if (score > least || (takes_all && !std::isnan(score))) {
      candidates.push_back((order_key(score) << 32U) | ~box);
    }
  }
  return candidates;
}

// The boxes to keep for one class, best first. A heap orders only those that are looked at.
Integers survivors(const float* boxes, std::span<const float> scores, const Suppression& rule) {
  std::vector<std::uint64_t> candidates = candidates_among(scores, rule);
  std::ranges::make_heap(candidates);
  Integers kept;
  KeptBoxes kept_boxes;
  for (; !candidates.empty() && std::ssize(kept) < rule.most_boxes; candidates.pop_back()) {
    std::ranges::pop_heap(candidates);
    const std::int64_t candidate = ~static_cast<std::uint32_t>(candidates.back());
    const Box box = box_from(boxes + (4 * candidate), rule.is_centred);
    if (kept_boxes.overlap(box, rule.most_overlap)) continue;
    kept.push_back(candidate);
    kept_boxes.add(box);
  }
  return kept;
}

Tensor non_max_suppression(const Call& call) {
  const Tensor& boxes = call.input(0);
  const Tensor& scores = call.input(1);
  require_type(boxes, DType::kFloat32, "boxes");
  require_type(scores, DType::kFloat32, "scores");
  require_rank(scores, 3, "scores");
  const std::int64_t classes = scores.shape()[1];
  const std::int64_t count = scores.shape()[2];
  require_shape(boxes, {scores.shape()[0], count, 4}, "boxes");
  if (count > INT32_MAX) fail("opfit ranks at most {} boxes", INT32_MAX);
  const Suppression rule = suppression_of(call);
  Integers selected;
  for (std::int64_t row = 0; row * count < scores.size(); ++row) {
    const std::int64_t image = row / classes;
    for (const std::int64_t box :
         survivors(&boxes.values<float>()[image * count * 4],
                   scores.values<float>().subspan(row * count, count), rule)) {
      selected.insert(selected.end(), {image, row % classes, box});
    }
  }
  return Tensor::of({std::ssize(selected) / 3, 3}, selected);
}

// A point between two cells of an axis. Both weights are 0 if it is off the map.
struct Sample {
  std::array<std::int64_t, 2> cells{};
  std::array<double, 2> weights{};
};

Sample sample_at(double position, std::int64_t extent) {
  if (position < -1 || position > static_cast<double>(extent)) return {};
  position = std::clamp(position, 0.0, static_cast<double>(extent - 1));
  const auto low = static_cast<std::int64_t>(position);
  const double fraction = position - static_cast<double>(low);
  return {.cells = {low, std::min(low + 1, extent - 1)}, .weights = {1 - fraction, fraction}};
}

using Bin = std::vector<Sample>;

// A region's bins along one axis of the feature map.
std::vector<Bin> bins_along(const Node& node, double start, double end, std::int64_t count,
                            std::int64_t extent) {
  constexpr double kMostSamples = 1 << 12;
  const std::string_view mode = node.text("coordinate_transformation_mode",
                                          node.opset < 16 ? "output_half_pixel" : "half_pixel");
  if (!is_one_of(mode, {"half_pixel", "output_half_pixel"})) {
    fail("coordinate_transformation_mode is '{}', which ONNX does not define", mode);
  }
  const double scale = node.real("spatial_scale", 1);
  const bool is_aligned = mode == "half_pixel";
  const double origin = (start * scale) - (is_aligned ? 0.5 : 0);
  const double length = is_aligned ? (end - start) * scale : std::max((end - start) * scale, 1.0);
  const double size = length / static_cast<double>(count);
  const std::int64_t ratio = node.integer("sampling_ratio", 0);
  const double samples = ratio > 0 ? static_cast<double>(ratio) : std::ceil(size);
  if (!std::isfinite(origin + length) || samples > kMostSamples) {
    fail("a region from {} to {} cannot be sampled", start, end);
  }
  std::vector<Bin> bins(count);
  for (std::int64_t bin = 0; bin < count; ++bin) {
    for (int sample = 0; sample < samples; ++sample) {
      const double offset = static_cast<double>(bin) + ((sample + 0.5) / samples);
      bins[bin].push_back(sample_at(origin + (offset * size), extent));
    }
  }
  return bins;
}

// ONNX takes the maximum of the weighted cells, not of the samples that they add up to.
template <class T>
T pooled_bin(const T* plane, std::int64_t width, const Bin& rows, const Bin& columns, bool is_max) {
  if (rows.empty() || columns.empty()) return 0;
  double sum = 0;
  double largest = -std::numeric_limits<double>::infinity();
  for (const Sample& row : rows) {
    for (const Sample& column : columns) {
      for (std::size_t corner = 0; corner < 4; ++corner) {
        const double value = row.weights[corner / 2] * column.weights[corner % 2] *
                             plane[(row.cells[corner / 2] * width) + column.cells[corner % 2]];
        sum += value;
        largest = std::max(largest, value);
      }
    }
  }
  return static_cast<T>(is_max ? largest : sum / static_cast<double>(rows.size() * columns.size()));
}

// Fills the part of `y` for one region, whose `corners` are x1, y1, x2, y2.
template <class T>
void align_region(const Node& node, const Tensor& x, std::int64_t image, const double* corners,
                  Tensor& y, std::int64_t region) {
  const std::int64_t channels = x.shape()[1];
  const std::int64_t height = x.shape()[2];
  const std::int64_t width = x.shape()[3];
  const bool is_max = node.text("mode", "avg") == "max";
  const std::vector<Bin> rows = bins_along(node, corners[1], corners[3], y.shape()[2], height);
  const std::vector<Bin> columns = bins_along(node, corners[0], corners[2], y.shape()[3], width);
  T* to = &y.mutable_values<T>()[region * volume(y.shape(), 1, 4)];
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    const T* plane = &x.values<T>()[((image * channels) + channel) * height * width];
    for (const Bin& row : rows) {
      for (const Bin& column : columns) *to++ = pooled_bin(plane, width, row, column, is_max);
    }
  }
}

Tensor roi_align(const Call& call) {
  const Node& node = call.node;
  const Tensor x = widened_float(call.input(0));
  require_rank(x, 4, "the input");
  const Integers images = integers_of(call.input(2), "batch_indices");
  require_shape(call.input(1), {std::ssize(images), 4}, "rois");
  if (!is_one_of(node.text("mode", "avg"), {"avg", "max"})) fail("mode must be 'avg' or 'max'");
  const std::vector<double> corners = call.input(1).to_doubles();
  Tensor y(x.type(), {std::ssize(images), x.shape()[1], node.integer("output_height", 1),
                      node.integer("output_width", 1)});
  for (std::int64_t region = 0; y.size() != 0 && region < std::ssize(images); ++region) {
    const std::int64_t image = images[region];
    if (image < 0 || image >= x.shape()[0] || x.size() == 0) {
      fail("an input of {} has no image {}", listed(x.shape()), image);
    }
    visit_float(x.type(), [&]<class T>(std::type_identity<T>) {
      align_region<T>(node, x, image, &corners[4 * region], y, region);
    });
  }
  return cast(y, call.input(0).type());
}

// Where each of `count` bins begins and ends, for a region from `start` to `end`, both included.
std::vector<std::array<std::int64_t, 2>> whole_bins(float start, float end, std::int64_t count,
                                                    std::int64_t extent) {
  if (!std::isfinite(end - start)) fail("a region from {} to {} cannot be pooled", start, end);
  const float size =
      std::max(std::round(end) - std::round(start) + 1, 1.0F) / static_cast<float>(count);
  const auto cell = [&](double offset) {
    return static_cast<std::int64_t>(
        std::clamp(std::round(start) + offset, 0.0, static_cast<double>(extent)));
  };
  std::vector<std::array<std::int64_t, 2>> bins(count);
  for (std::int64_t bin = 0; bin < count; ++bin) {
    bins[bin] = {cell(std::floor(static_cast<float>(bin) * size)),
                 cell(std::ceil(static_cast<float>(bin + 1) * size))};
  }
  return bins;
}

// 0 for a bin that is off the map.
double largest_in(const double* plane, std::int64_t width, std::array<std::int64_t, 2> rows,
                  std::array<std::int64_t, 2> columns) {
  if (rows[1] <= rows[0] || columns[1] <= columns[0]) return 0;
  double largest = -std::numeric_limits<double>::infinity();
  for (const double* row = plane + (rows[0] * width); row < plane + (rows[1] * width);
       row += width) {
    largest = std::max(largest, *std::max_element(row + columns[0], row + columns[1]));
  }
  return largest;
}

Tensor max_roi_pool(const Call& call) {
  require_float(call.input(0));
  const Tensor x = cast(call.input(0), DType::kFloat64);
  const Tensor regions = cast(call.input(1), DType::kFloat32);
  require_rank(x, 4, "the input");
  require_shape(regions, {regions.size() / 5, 5}, "rois");
  const Shape size = call.node.integers("pooled_shape");
  if (size.size() != 2) fail("pooled_shape must hold a height and a width");
  const float scale = call.node.real("spatial_scale", 1);
  const Shape& in = x.shape();
  Tensor y(x.type(), {regions.shape()[0], in[1], size[0], size[1]});
  double* to = y.mutable_values<double>().data();
  for (std::int64_t first = 0; y.size() != 0 && first < regions.size(); first += 5) {
    const float* region = &regions.values<float>()[first];
    const bool has_image = region[0] >= 0 && region[0] < static_cast<double>(in[0]);
    if (!has_image) fail("an input of {} has no image {}", listed(in), region[0]);
    const auto rows = whole_bins(region[2] * scale, region[4] * scale, size[0], in[2]);
    const auto columns = whole_bins(region[1] * scale, region[3] * scale, size[1], in[3]);
    for (std::int64_t channel = 0; channel < in[1]; ++channel) {
      const std::int64_t plane = (static_cast<std::int64_t>(region[0]) * in[1]) + channel;
      const double* from = x.values<double>().data() + (plane * in[2] * in[3]);
      for (const auto& row : rows) {
        for (const auto& column : columns) *to++ = largest_in(from, in[3], row, column);
      }
    }
  }
  return cast(y, call.input(0).type());
}

}  // namespace

void add_detection_operators(Table& table) {
  constexpr Traits kOfRegions{.properties = kTakesMaps,
                              .roles = {kData, kData, kSetting},
                              .growth = 2,
                              .ranks = fixed_ranks<4>};
  table.add("NonMaxSuppression", non_max_suppression,
            {.family = kRanking,
             .properties = kSizedByValues,
             .roles = {kData, kData, kSetting},
             .growth = 2,
             .ranks = fixed_ranks<2>});
  table.add("RoiAlign", roi_align, kOfRegions);
  table.add("MaxRoiPool", max_roi_pool, kOfRegions);
}

}  // namespace opfit::ops
