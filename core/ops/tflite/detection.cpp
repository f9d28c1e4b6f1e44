// Operators that choose among boxes. Of equal scores, the first box wins.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <queue>

#include "core/model/tflite/operators.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

using Corners = std::array<float, 4>;  // top, left, bottom and right

float overlap_of(const Corners& a, const Corners& b) {
  const auto area = [](const Corners& box) { return (box[2] - box[0]) * (box[3] - box[1]); };
  const auto shared = [&](std::size_t axis) {
    return std::max(std::min(a[axis + 2], b[axis + 2]) - std::max(a[axis], b[axis]), 0.0F);
  };
  const float common = shared(0) * shared(1);
  return area(a) > 0 && area(b) > 0 ? common / (area(a) + area(b) - common) : 0;
}

struct Candidate {
  bool operator<(const Candidate& other) const {
    return score != other.score ? score < other.score : box > other.box;
  }

  std::int64_t box;
  float score;
  std::int64_t label = 0;
  std::size_t rivals = 0;  // how many winners it has been compared with
};

struct Contest {
  std::int64_t most_winners;
  float score_to_beat;
  float fatal_overlap;
  float sigma = 0;  // if it is positive, a smaller overlap lowers a score
};

std::vector<Candidate> winners_of(const std::vector<Corners>& boxes,
                                  std::vector<Candidate> candidates, const Contest& contest) {
  const auto is_out = [&](const Candidate& one) { return !(one.score > contest.score_to_beat); };
  std::erase_if(candidates, is_out);
  std::priority_queue queue(std::less<>{}, std::move(candidates));
  std::vector<Candidate> winners;
  while (!queue.empty() && std::ssize(winners) < contest.most_winners) {
    Candidate next = queue.top();
    queue.pop();
    const float before = next.score;
    for (std::size_t rival = winners.size(); rival-- > next.rivals && !is_out(next);) {
      const float overlap = overlap_of(boxes[next.box], boxes[winners[rival].box]);
      if (contest.sigma > 0) next.score *= std::exp(-0.5F / contest.sigma * overlap * overlap);
      if (overlap >= contest.fatal_overlap) next.score = contest.score_to_beat;
    }
    next.rivals = winners.size();
    if (next.score == before) {
      winners.push_back(next);
    } else if (!is_out(next)) {
      queue.push(next);
    }
  }
  return winners;
}

Shapes suppression_shapes(const Call& call) {
  require_rank(call.input(1), 1, "the scores");
  require_shape(call.input(0), {call.input(1).size(), 4}, "the boxes");
  const std::int64_t most = integer_of(setting(call, 2), "max_output_size");
  if (most < 0) fail("max_output_size is {}", most);
  Shapes shapes(call.node.op.ends_with("V5") ? 2 : 1, Shape{most});
  shapes.emplace_back();
  return shapes;
}

Outputs suppressed(const Call& call, const Shapes& shapes) {
  const Tensor given = reals(call, 0);
  const Tensor scores = reals(call, 1);
  std::vector<Corners> boxes;
  std::vector<Candidate> candidates;
  for (std::int64_t box = 0; box < scores.size(); ++box) {
    const float* at = &given.values<float>()[4 * box];
    boxes.push_back({std::min(at[0], at[2]), std::min(at[1], at[3]), std::max(at[0], at[2]),
                     std::max(at[1], at[3])});
    candidates.push_back({box, scores.values<float>()[box]});
  }
  const auto number = [&](std::size_t index, std::string_view role) {
    return static_cast<float>(real_of(call.input(index), role));
  };
  const bool is_soft = shapes.size() == 3;
  const std::vector<Candidate> winners =
      winners_of(boxes, std::move(candidates),
                 {shapes[0][0], number(4, "score_threshold"), number(3, "iou_threshold"),
                  is_soft ? number(5, "soft_nms_sigma") : 0});
  Tensor indices(DType::kInt32, shapes[0]);
  Tensor kept(DType::kFloat32, shapes[0]);
  for (std::size_t place = 0; place < winners.size(); ++place) {
    indices.mutable_values<std::int32_t>()[place] = static_cast<std::int32_t>(winners[place].box);
    kept.mutable_values<float>()[place] = winners[place].score;
  }
  const Tensor count = scalar(static_cast<std::int32_t>(winners.size()));
  return is_soft ? Outputs{indices, kept, count} : Outputs{indices, count};
}

// The options of TFLite_Detection_PostProcess, and what it does with them.
class Detector {
 public:
  explicit Detector(const Call& call) : call_(call) {
    std::optional<Attributes> settings = tflite::custom_settings(call.node);
    if (!settings) fail("its options are not a FlexBuffers map");
    options_.attributes = std::move(*settings);
    require_rank(call.input(0), 3, "the boxes");
    require_rank(call.input(1), 3, "the scores");
    const Shape& boxes = call.input(0).shape();
    require_shape(call.input(0), {1, boxes[1], std::max<std::int64_t>(boxes[2], 4)}, "the boxes");
    require_shape(call.input(2), {boxes[1], 4}, "the anchors");
    classes_ = count("num_classes");
    background_ = call.input(1).shape()[2] > classes_ ? 1 : 0;
    require_shape(call.input(1), {1, boxes[1], classes_ + background_}, "the scores");
  }

  Shapes shapes() const {
    const std::int64_t most = count("max_detections") * count("max_classes_per_detection");
    return {{1, most, 4}, {1, most}, {1, most}, {1}};
  }

  // Boxes, classes and scores, with zeros after the last, and the number of detections.
  Outputs results() const {
    Outputs results;
    for (const Shape& shape : shapes()) results.emplace_back(DType::kFloat32, shape);
    const std::vector<Corners> boxes = decoded_boxes();
    const Tensor scores = reals(call_, 1);
    const auto write = [&](std::size_t place, const Candidate& found) {
      std::ranges::copy(boxes[found.box], &results[0].mutable_values<float>()[4 * place]);
      results[1].mutable_values<float>()[place] = static_cast<float>(found.label);
      results[2].mutable_values<float>()[place] = found.score;
    };
    const bool is_by_class = number("use_regular_nms") != 0;
    const std::vector<Candidate> winners =
        is_by_class ? winners_by_class(boxes, scores) : winners_by_box(boxes, scores);
    const std::int64_t labels = count("max_classes_per_detection");
    for (std::size_t index = 0; index < winners.size(); ++index) {
      std::size_t place = is_by_class ? index : index * labels;
      for (const Candidate& found : is_by_class ? std::vector{winners[index]}
                                                : best_labels(scores, winners[index].box, labels))
        write(place++, found);
    }
    results[3].mutable_values<float>()[0] = static_cast<float>(winners.size());
    return results;
  }

 private:
  float number(std::string_view option, float otherwise = 0) const {
    const auto* whole = options_.find<std::int64_t>(option);
    return whole != nullptr ? static_cast<float>(*whole) : options_.real(option, otherwise);
  }

  std::int64_t count(std::string_view option, float otherwise = 0) const {
    const float value = number(option, otherwise);
    if (std::isnan(value) || value < 1 || value > 1 << 24) fail("{} is {}", option, value);
    return static_cast<std::int64_t>(value);
  }

  // Each is coded as a centre and a size, relative to its anchor's.
  std::vector<Corners> decoded_boxes() const {
    const Tensor codes = reals(call_, 0);
    const Tensor anchors = reals(call_, 2);
    const std::array<double, 4> scales{number("y_scale"), number("x_scale"), number("h_scale"),
                                       number("w_scale")};
    std::vector<Corners> boxes(codes.shape()[1]);
    for (std::size_t box = 0; box < boxes.size(); ++box) {
      const float* code = &codes.values<float>()[box * codes.shape()[2]];
      const float* anchor = &anchors.values<float>()[box * 4];
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const double size = anchor[axis + 2];
        const auto centre = static_cast<float>((code[axis] / scales[axis] * size) + anchor[axis]);
        const auto half =
            static_cast<float>(std::exp(code[axis + 2] / scales[axis + 2]) * size / 2);
        boxes[box][axis] = centre - half;
        boxes[box][axis + 2] = centre + half;
      }
    }
    return boxes;
  }

  // Here a score at the threshold is in, and an overlap at the threshold is harmless.
  Contest contest(std::int64_t most_winners) const {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    return {most_winners, std::nextafter(number("nms_score_threshold"), -kInfinity),
            std::nextafter(number("nms_iou_threshold"), kInfinity)};
  }

  Candidate candidate(const Tensor& scores, std::int64_t box, std::int64_t label) const {
    const float score = scores.values<float>()[(box * scores.shape()[2]) + background_ + label];
    return {box, std::isnan(score) ? -std::numeric_limits<float>::infinity() : score, label};
  }

  static void keep_best(std::vector<Candidate>& candidates, std::int64_t most) {
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
    candidates.resize(std::min(std::ssize(candidates), most));
  }

  std::vector<Candidate> best_labels(const Tensor& scores, std::int64_t box,
                                     std::int64_t most) const {
    std::vector<Candidate> labels;
    labels.reserve(classes_);
    for (std::int64_t label = 0; label < classes_; ++label)
      labels.push_back(candidate(scores, box, label));
    if (most == 1) return {*std::ranges::max_element(labels, {}, &Candidate::score)};
    keep_best(labels, most);
    return labels;
  }

  std::vector<Candidate> winners_by_box(const std::vector<Corners>& boxes,
                                        const Tensor& scores) const {
    std::vector<Candidate> candidates;
    candidates.reserve(boxes.size());
    for (std::int64_t box = 0; box < std::ssize(boxes); ++box)
      candidates.push_back(best_labels(scores, box, 1)[0]);
    return winners_of(boxes, std::move(candidates), contest(count("max_detections")));
  }

  std::vector<Candidate> winners_by_class(const std::vector<Corners>& boxes,
                                          const Tensor& scores) const {
    const Contest rules = contest(count("detections_per_class", 100));
    std::vector<Candidate> winners;
    for (std::int64_t label = 0; label < classes_; ++label) {
      std::vector<Candidate> candidates;
      candidates.reserve(boxes.size());
      for (std::int64_t box = 0; box < std::ssize(boxes); ++box)
        candidates.push_back(candidate(scores, box, label));
      std::ranges::copy(winners_of(boxes, std::move(candidates), rules),
                        std::back_inserter(winners));
    }
    keep_best(winners, count("max_detections"));
    return winners;
  }

  const Call& call_;
  Node options_;
  std::int64_t classes_;
  std::int64_t background_;  // 1 if a score comes before those of the classes
};

Shapes detection_shapes(const Call& call) { return Detector(call).shapes(); }
Outputs detections(const Call& call) { return Detector(call).results(); }

}  // namespace

void add_detection(Entries& entries) {
  for (const std::string_view name : {"NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5"}) {
    entries.add<suppression_shapes, suppressed>(
        name, {.family = kRanking, .roles = {kData, kData, kSetting}, .growth = 2});
  }
  entries.add<detection_shapes, detections>(
      "TFLite_Detection_PostProcess",
      {.family = kRanking, .roles = {kData}, .growth = 2, .domain = tflite::kCustom});
}

}  // namespace opfit::ops::lite
