#include "executor/planning/selection.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/analysis/argument.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "executor/planning/byte_formats.h"
#include "executor/planning/half_floats.h"
#include "executor/planning/tables.h"

namespace opfit::executor {
namespace {

// A node with other attributes or constant inputs than the model gave it.
struct Variant {
  Node node;
  std::map<std::size_t, Tensor> inputs;

  void set(std::string_view name, Attribute value) {
    std::erase_if(node.attributes, [&](const auto& attribute) { return attribute.first == name; });
    node.attributes.emplace_back(name, std::move(value));
  }

  std::vector<Tensor> operator()(ops::Inputs given) const {
    std::vector all(given.begin(), given.end());
    for (const auto& [index, tensor] : inputs) {
      all.resize(std::max(all.size(), index + 1));
      all[index] = &tensor;
    }
    return ops::evaluate(node, all);
  }
};

ops::Integers channels_last_axes(ops::Integers axes, std::int64_t rank) {
  for (std::int64_t& axis : axes) axis = axis_in(Layout::kChannelsLast, axis, rank);
  return axes;
}

// One selection, whose first `data_count` reads are data and the rest parameters.
class Selection {
 public:
  Selection(Schedule& schedule, Variant variant, Step step)
      : schedule_(schedule),
        analysis_(schedule.analysis()),
        variant_(std::move(variant)),
        step_(std::move(step)),
        traits_(ops::traits_of(variant_.node)),
        data_count_(traits_.joins() ? step_.reads.size() : 1),
        rank_(analysis_.type(step_.reads[0]).rank()) {
    choose_layouts();
  }

  bool is_plain() const { return from_ == Layout::kPlain && to_ == Layout::kPlain; }

  // Each table is applied to the input with its index.
  void add(std::map<std::size_t, ByteTable> tables = {}) && {
    for (const auto& [index, table] : tables)
      step_.scratch.push_back(analysis_.type(step_.reads[index]));
    for (std::size_t index = 0; index < step_.reads.size(); ++index) {
      const Layout layout = index < data_count_ ? from_ : Layout::kPlain;
      step_.reads[index] = schedule_.read(step_.reads[index], layout, *step_.node);
    }
    for (ValueId& value : step_.writes) value = schedule_.write(value, to_);
    Compute select = step_.compute ? std::move(step_.compute) : Compute(std::move(variant_));
    step_.compute = [select = std::move(select), tables = std::move(tables),
                     workspace = schedule_.workspace()](ops::Inputs given) {
      std::vector inputs(given.begin(), given.end());
      std::vector<Tensor> converted(inputs.size());
      for (const auto& [index, table] : tables) {
        converted[index] = table.looked_up(*inputs[index], *workspace);
        inputs[index] = &converted[index];
      }
      return select(inputs);
    };
    schedule_.add(std::move(step_));
  }

 private:
  void choose_layouts() {
    const Node& node = variant_.node;
    if (rank_ < 3) return;
    if (node.op == "Transpose") {
      compose_transposition();
      return;
    }
    if (node.op == "MaxPool") {
      step_.compute = largest_in_windows(schedule_, node, step_.reads[0]).value_or(nullptr);
      if (step_.compute) step_.home = Home::kWorkspace;
    }
    const auto is_channels_last = [&](ValueId x) {
      return schedule_.layout_of(x) == Layout::kChannelsLast;
    };
    const bool is_held_so =
        std::ranges::any_of(std::span(step_.reads).first(data_count_), is_channels_last);
    if (step_.compute || (is_held_so && move_axes())) from_ = to_ = Layout::kChannelsLast;
  }

  // A transposition to or from channels-last moves nothing.
  void compose_transposition() {
    ops::Integers order = variant_.node.integers("perm");
    if (std::ssize(order) != rank_) return;
    from_ = schedule_.layout_of(step_.reads[0]);
    for (std::int64_t& axis : order) axis = axis_in(from_, axis, rank_);
    ops::Integers rotated = order;
    std::rotate(rotated.begin() + 1, rotated.begin() + 2, rotated.end());
    if (std::ranges::is_sorted(rotated)) to_ = Layout::kChannelsLast;
    if (to_ == Layout::kChannelsLast || std::ranges::is_sorted(order)) {
      step_.compute = [](ops::Inputs in) { return std::vector{*in[0]}; };
      step_.home = Home::kFirstInput;
    }
    variant_.set("perm", order);
  }

  // False if the node cannot be told of the channels-last axes.
  bool move_axes() {
    const Node& node = variant_.node;
    if (node.op == "Concat" || node.op == "Split") {
      variant_.set("axis", axis_in(Layout::kChannelsLast, node.integer("axis", 0), rank_));
      return true;
    }
    if (traits_.plain().name == "Resize") {
      const ops::Integers axes = node.integers("axes");
      variant_.set("axes",
                   channels_last_axes(axes.empty() ? ops::first_integers(rank_) : axes, rank_));
      return true;
    }
    if (node.op == "Pad") return move_axes_input(rank_);
    if (node.op == "Slice" && step_.reads.size() > 1) {
      const std::optional<std::int64_t> count = analysis_.type(step_.reads[1]).elements();
      return count && *count <= rank_ && move_axes_input(*count);
    }
    return traits_.is(ops::kUnary) || traits_.is(ops::kCast) || traits_.has(ops::kIdentity);
  }

  // Without the input, the node works on the first `count` axes.
  bool move_axes_input(std::int64_t count) {
    constexpr std::size_t kAxes = 3;
    const ValueId input = step_.reads.size() > kAxes ? step_.reads[kAxes] : kAbsent;
    const auto axes = Argument(analysis_, input).integers_or(ops::first_integers(count));
    if (!axes) return false;
    variant_.inputs[kAxes] = Tensor::of({std::ssize(*axes)}, channels_last_axes(*axes, rank_));
    return true;
  }

  Schedule& schedule_;
  const Analysis& analysis_;
  Variant variant_;
  Step step_;
  const ops::Traits& traits_;
  std::size_t data_count_;
  std::int64_t rank_;
  Layout from_ = Layout::kPlain;
  Layout to_ = Layout::kPlain;
};

// Empty unless it is a constant.
std::optional<float> padding_value(const Analysis& analysis, const Node& node) {
  return Argument(analysis, node.input(2)).number_or(node.real("value", 0));
}

bool only_selects(const Analysis& analysis, const Layer& layer, const Node& node) {
  if (layer.op == "Resize") {
    return node.text("mode", "nearest") == "nearest" &&
           node.text("coordinate_transformation_mode", "") != "tf_crop_and_resize";
  }
  if (layer.op == "Pad") return padding_value(analysis, node).has_value();
  if (layer.op == "MaxPool") return layer.outputs.size() == 1;
  return layer.traits->is(ops::kMovement);
}

}  // namespace

bool add_byte_selection(Schedule& schedule, const Layer& layer) {
  const Analysis& analysis = schedule.analysis();
  const Node& node = analysis.graph().node(layer.node);
  if (!only_selects(analysis, layer, node) || has_a_round_trip(analysis, layer)) return false;
  const std::optional<kernels::ByteFormat> format = per_tensor_format(analysis, layer.outputs[0]);
  if (!format) return false;
  Step step{.node = &node};
  for (const Operand& output : layer.outputs) {
    if (per_tensor_format(analysis, output) != format) return false;
    step.writes.push_back(output.value);
  }
  // A change of format keeps the order of the values, so it may come first.
  std::map<std::size_t, ByteTable> tables;
  for (const Operand& input : layer.inputs) {
    const bool is_data = layer.traits->roles[step.reads.size()] == ops::kData;
    const std::optional<kernels::ByteFormat> own = per_tensor_format(analysis, input);
    if (is_data ? !own : input.converted) return false;
    if (is_data && own != format) tables[step.reads.size()] = ByteTable::between(*own, *format);
    step.reads.push_back(input.value);
  }
  Variant variant{ops::plain_node(node, node.domain.empty() ? node.op : layer.op)};
  if (layer.op == "Pad") {
    variant.inputs[2] = ops::cast(
        ops::scalar(kernels::quantize(*padding_value(analysis, node), *format)), type_of(*format));
  }
  Selection(schedule, std::move(variant), std::move(step)).add(std::move(tables));
  return true;
}

bool add_in_held_layout(Schedule& schedule, const Node& node) {
  if (!node.domain.empty() || node.input(0) == kAbsent) return false;
  Selection selection(
      schedule, {node},
      {.node = &node, .reads = node.inputs, .writes = node.outputs, .halves = halves_of(node)});
  if (selection.is_plain()) return false;
  std::move(selection).add();
  return true;
}

}  // namespace opfit::executor
