// Operators on boxes.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "ops/cast.h"
#include "ops/table.h"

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

float intersection_over_union(const Box& a, const Box& b) {
  const auto area = [](const Box& box) {
    return (box[0].high - box[0].low) * (box[1].high - box[1].low);
  };
  Box common{};
  for (std::size_t axis = 0; axis < common.size(); ++axis) {
    common[axis] = {std::max(a[axis].low, b[axis].low), std::min(a[axis].high, b[axis].high)};
    if (common[axis].high <= common[axis].low) return 0;
  }
  return area(common) / (area(a) + area(b) - area(common));
}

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
  if (const Tensor* least = call.optional(4)) {
    rule.score_to_beat = real_of(*least, "score_threshold");
  }
  return rule;
}

// The boxes to keep for one class, best first.
Integers survivors(const float* boxes, std::span<const float> scores, const Suppression& rule) {
  Integers candidates = first_integers(std::ssize(scores));
  std::erase_if(candidates, [&](std::int64_t box) {
    return std::isnan(scores[box]) || (rule.score_to_beat && scores[box] <= *rule.score_to_beat);
  });
  std::ranges::stable_sort(candidates, std::greater{}, [&](auto box) { return scores[box]; });
  Integers kept;
  std::vector<Box> kept_boxes;
  for (const std::int64_t candidate : candidates) {
    if (std::ssize(kept) >= rule.most_boxes) break;
    const Box box = box_from(boxes + (4 * candidate), rule.is_centred);
    const auto overlaps = [&](const Box& other) {
      return intersection_over_union(box, other) > rule.most_overlap;
    };
    if (std::ranges::any_of(kept_boxes, overlaps)) continue;
    kept.push_back(candidate);
    kept_boxes.push_back(box);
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

}  // namespace

void add_detection_operators(Table& table) {
  table.add("NonMaxSuppression", non_max_suppression);
  table.add("RoiAlign", roi_align);
}

}  // namespace opfit::ops
