#include "core/ops/twin.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace opfit::ops {
namespace {

// Of the twin's inputs, where the file has them in another order.
std::optional<std::vector<std::size_t>> operand_order(std::string_view op) {
  if (is_one_of(op, {"TRANSPOSE_CONV", "CONV_3D_TRANSPOSE"})) return {{2, 1, 3}};
  if (op == "EMBEDDING_LOOKUP") return {{1, 0}};
  if (op == "SPLIT") return {{1, kAbsent, 0}};
  if (op.starts_with("RESIZE_")) return {{0, kAbsent, kAbsent, 1}};
  return std::nullopt;
}

// One input axis of a slice.
struct Cut {
  std::int64_t start = 0;
  std::int64_t end = INT64_MAX;
  std::int64_t step = 1;
};

// Writes the attributes of the twin. A setting that only comes at run time is an empty tensor,
// which no default can be taken for.
class TwinSettings {
 public:
  TwinSettings(const Signature& call, Attributes& out) : call_(call), node_(call.node), out_(out) {}

  void window() {
    const bool is_solid = node_.op.starts_with("CONV_3D");
    const auto each_axis = [&](const std::string& before, const std::string& after, int usual) {
      Shape values;
      for (const char axis : std::string_view(is_solid ? "dhw" : "hw"))
        values.push_back(node_.integer((before + axis).append(after), usual));
      return values;
    };
    set("strides", each_axis("stride_", "", 0));
    set("auto_pad", node_.text("padding", "SAME") == "SAME" ? "SAME_UPPER" : "VALID");
    if (call_.traits.is(kPool)) {
      set("kernel_shape",
          Shape{node_.integer("filter_height", 0), node_.integer("filter_width", 0)});
      return;
    }
    set("dilations", each_axis("dilation_", "_factor", 1));
    const std::optional<Shape> weights = call_.type(1).shape();
    if (weights && weights->size() == (is_solid ? 5 : 4)) filters(*weights, is_solid);
  }

  void product() {
    set("transA", node_.integer("adj_x", 0));
    set("transB", node_.op == "FULLY_CONNECTED" ? 1 : node_.integer("adj_y", 0));
  }

  void reduction() {
    std::optional<Shape> axes = list(1);
    if (axes) {
      for (std::int64_t& axis : *axes) axis += axis < 0 ? call_.rank(0).value_or(0) : 0;
      std::ranges::sort(*axes);
      axes->erase(std::unique(axes->begin(), axes->end()), axes->end());
    }
    set_if_known("axes", axes);
    set("keepdims", node_.integer("keep_dims", 0));
    set("noop_with_empty_axes", std::int64_t{1});
  }

  void pad() {
    std::optional<Shape> pads = list(1);
    if (pads) {
      const Shape pairs = *pads;
      const std::size_t axes = pairs.size() / 2;
      for (std::size_t at = 0; at < 2 * axes; ++at) (*pads)[(at / 2) + (at % 2 * axes)] = pairs[at];
    }
    set_if_known("pads", pads);
    set("mode", node_.op == "MIRROR_PAD" ? to_lower(node_.text("mode", "REFLECT")) : "constant");
    const std::optional<Tensor> value =
        call_.type(2).elements() == 1 ? call_.constant(2) : std::nullopt;
    if (!value) return;
    const QuantizationPtr& format = node_.stated->inputs[2].quantization;
    const double stored = value->to_doubles()[0];
    set("value", static_cast<float>(format ? (stored - format->zero_points[0]) * format->scales[0]
                                           : stored));
  }

  void slice() {
    const std::optional<std::vector<Cut>> cuts = !call_.rank(0)             ? std::nullopt
                                                 : node_.op == "SLICE"      ? sized_cuts()
                                                 : node_.op == "REVERSE_V2" ? reversing_cuts()
                                                                            : strided_cuts();
    std::array<Shape, 4> lists;
    for (std::int64_t axis = 0; cuts && axis < std::ssize(*cuts); ++axis) {
      const auto [start, end, step] = (*cuts)[axis];
      if (start == 0 && step == 1 && end >= call_.type(0).extent(axis).value_or(INT64_MAX))
        continue;
      for (std::size_t at = 0; const std::int64_t number : {axis, start, end, step})
        lists[at++].push_back(number);
    }
    // An empty list would stand for a default.
    if (cuts && !cuts->empty() && lists[0].empty()) lists = {{{0}, {0}, {INT64_MAX}, {1}}};
    for (std::size_t at = 0; const char* name : {"axes", "starts", "ends", "steps"})
      set_if_known(name, cuts ? std::optional(lists[at++]) : std::nullopt);
  }

  void resize() {
    const bool aligns = node_.integer("align_corners", 0) != 0;
    const bool centres = node_.integer("half_pixel_centers", 0) != 0;
    set("mode", node_.op == "RESIZE_BILINEAR" ? "linear" : "nearest");
    set("coordinate_transformation_mode", aligns    ? "align_corners"
                                          : centres ? "half_pixel"
                                                    : "asymmetric");
    set("nearest_mode", aligns || centres ? "round_prefer_ceil" : "floor");
  }

  void axis() {
    const std::string& op = node_.op;
    if (is_one_of(op, {"SPLIT", "SPLIT_V", "ARG_MAX", "ARG_MIN"})) {
      const std::optional<Shape> given = list(op == "SPLIT" ? 0 : op == "SPLIT_V" ? 2 : 1);
      set_if_known("axis", given && given->size() == 1 ? std::optional((*given)[0]) : std::nullopt);
    } else if (is_one_of(op, {"PACK", "ONE_HOT"})) {
      const std::int64_t given =
          node_.integer("axis", 0);  // among the result's, which has one more
      set_if_known("axis", given >= 0 ? given : rank_sum(call_.rank(0), given + 1));
    } else if (is_one_of(op, {"CONCATENATION", "UNPACK", "GATHER", "EMBEDDING_LOOKUP"})) {
      set("axis", node_.integer("axis", 0));
    } else if (is_one_of(op, {"SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION", "TOPK_V2"})) {
      set("axis", std::int64_t{-1});
    }
  }

  void others() {
    const std::string& op = node_.op;
    if (op == "RELU6") bounds(0, 6);
    if (op == "RELU_0_TO_1") bounds(0, 1);
    if (op == "RELU_N1_TO_1") bounds(-1, 1);
    if (op == "LEAKY_RELU") set("alpha", node_.real("alpha", 0));
    if (op == "GELU") set("approximate", node_.integer("approximate", 0) != 0 ? "tanh" : "none");
    if (op == "CAST") set("to", static_cast<std::int64_t>(node_.stated->outputs[0].type.element));
    if (op == "TRANSPOSE") permutation();
    if (op == "SQUEEZE") set("axes", node_.integers("squeeze_dims"));
    if (op == "EXPAND_DIMS") set_if_known("axes", list(1));
    if (is_one_of(op, {"ARG_MAX", "ARG_MIN"})) set("keepdims", std::int64_t{0});
    if (is_one_of(op, {"DEPTH_TO_SPACE", "SPACE_TO_DEPTH"}))
      set("blocksize", node_.integer("block_size", 0));
    if (op == "LOCAL_RESPONSE_NORMALIZATION") {
      const std::int64_t size = (2 * node_.integer("radius", 0)) + 1;
      set("size", size);
      set("alpha", node_.real("alpha", 0) * static_cast<float>(size));
    }
  }

 private:
  void set(const char* name, Attribute value) { out_.emplace_back(name, std::move(value)); }
  template <class T>
  void set_if_known(const char* name, const std::optional<T>& value) {
    set(name, value ? Attribute(*value) : Attribute(StoredTensor()));
  }

  std::optional<Shape> list(std::size_t input) const {
    constexpr std::int64_t kLongest = 128;
    const Type& type = call_.type(input);
    if (!is_integer(type.element) || type.elements() > kLongest) return std::nullopt;
    std::optional<Shape> numbers = call_.integers(input);
    // So that no sum of them overflows.
    for (std::size_t at = 0; numbers && at < numbers->size(); ++at)
      (*numbers)[at] = std::clamp<std::int64_t>((*numbers)[at], INT64_MIN / 4, INT64_MAX / 4);
    return numbers;
  }

  void bounds(float least, float most) {
    set("min", least);
    set("max", most);
  }

  void permutation() {
    std::optional<Shape> perm = list(1);
    for (std::size_t at = 0; perm && at < perm->size(); ++at)
      (*perm)[at] += (*perm)[at] < 0 ? std::ssize(*perm) : 0;
    set_if_known("perm", perm);
  }

  void filters(const Shape& weights, bool is_solid) {
    set("kernel_shape", Shape(weights.begin() + (is_solid ? 0 : 1), weights.begin() + 3));
    if (call_.traits.has(kTransposed)) {
      const std::optional<Shape> result = list(0);
      if (result && result->size() == weights.size())
        set("output_shape", Shape(result->begin() + 1, result->end() - 1));
      return;
    }
    const std::optional<std::int64_t> channels = call_.type(0).extent(-1);
    const std::int64_t each = node_.op == "DEPTHWISE_CONV_2D" ? 1 : weights[3];
    set_if_known("group", channels && each > 0 ? std::optional(*channels / each) : std::nullopt);
  }

  std::optional<std::vector<Cut>> sized_cuts() const {
    const std::optional<Shape> starts = list(1);
    const std::optional<Shape> sizes = list(2);
    if (!starts || !sizes || std::ssize(*starts) != call_.rank(0) ||
        sizes->size() != starts->size())
      return std::nullopt;
    std::vector<Cut> cuts;
    cuts.reserve(starts->size());
    for (std::size_t axis = 0; axis < starts->size(); ++axis)
      cuts.push_back(
          {(*starts)[axis], (*sizes)[axis] < 0 ? INT64_MAX : (*starts)[axis] + (*sizes)[axis]});
    return cuts;
  }

  std::optional<std::vector<Cut>> reversing_cuts() const {
    const std::optional<Shape> axes = list(1);
    if (!axes) return std::nullopt;
    std::vector<Cut> cuts(*call_.rank(0));
    for (std::int64_t axis : *axes) {
      axis += axis < 0 ? std::ssize(cuts) : 0;
      if (axis < 0 || axis >= std::ssize(cuts)) return std::nullopt;
      cuts[axis] = {-1, INT64_MIN, -1};
    }
    return cuts;
  }

  bool is_masked(std::string_view mask, std::size_t entry) const {
    return entry < 32 && ((static_cast<std::uint64_t>(node_.integer(mask, 0)) >> entry) & 1U) != 0;
  }

  Cut masked(Cut cut, std::size_t entry) const {
    if (node_.integer("offset", 0) != 0) cut.end += cut.start;
    if (is_masked("begin_mask", entry)) cut.start = cut.step > 0 ? 0 : -1;
    if (is_masked("end_mask", entry)) cut.end = cut.step > 0 ? INT64_MAX : INT64_MIN;
    if (is_masked("shrink_axis_mask", entry))
      cut = {cut.start, cut.start == -1 ? INT64_MAX : cut.start + 1};
    return cut;
  }

  std::optional<std::vector<Cut>> strided_cuts() const {
    const std::optional<Shape> starts = list(1);
    const std::optional<Shape> ends = list(2);
    const std::optional<Shape> steps = list(3);
    if (!starts || !ends || !steps || ends->size() != starts->size() ||
        steps->size() != starts->size())
      return std::nullopt;
    std::vector<Cut> cuts;
    std::optional<std::size_t> ellipsis;
    for (std::size_t entry = 0; entry < starts->size(); ++entry) {
      if (is_masked("ellipsis_mask", entry)) {
        ellipsis = cuts.size();
      } else if (!is_masked("new_axis_mask", entry)) {
        cuts.push_back(masked({(*starts)[entry], (*ends)[entry], (*steps)[entry]}, entry));
      }
    }
    if (std::ssize(cuts) > *call_.rank(0)) return std::nullopt;
    cuts.insert(cuts.begin() + ellipsis.value_or(cuts.size()), *call_.rank(0) - cuts.size(), Cut());
    return cuts;
  }

  const Signature& call_;
  const Node& node_;
  Attributes& out_;
};

}  // namespace

Node twin_of(const Signature& call) {
  const Node& node = call.node;
  Node twin{.name = node.name,
            .op = std::string(call.traits.like),
            .opset = kTwinOpset,
            .inputs = node.inputs,
            .outputs = node.outputs,
            .origin = node.origin};
  if (const auto order = operand_order(node.op)) {
    twin.inputs.clear();
    for (const std::size_t index : *order) twin.inputs.push_back(node.input(index));
  }
  if (node.outputs.empty()) return twin;
  TwinSettings settings(call, twin.attributes);
  const Traits& plain = call.traits.plain();
  if (plain.has_window()) settings.window();
  if (plain.is(kMatrixProduct)) settings.product();
  if (plain.is(kReduction)) settings.reduction();
  if (twin.op == "Pad") settings.pad();
  if (twin.op == "Slice") settings.slice();
  if (twin.op == "Resize") settings.resize();
  settings.axis();
  settings.others();
  return twin;
}

}  // namespace opfit::ops
