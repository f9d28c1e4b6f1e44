// Operators that only move elements, written with other ones.
#include <algorithm>
#include <array>

#include "core/ops/rearrange.h"
#include "transform/rewrites/finders.h"

namespace opfit::rewrites {
namespace {

constexpr std::int64_t kWidestBorder = 32;
constexpr std::int64_t kMostIndices = std::int64_t{1} << 26;
constexpr std::int64_t kMostStemChannels = 1024;

Name bordered(Draft& draft, const Node& pad, const Name& x, std::int64_t axis, Range padded,
              bool slices_the_middle) {
  const ValueId input = pad.input(0);
  const std::int64_t extent = *draft.subject().type(input).extent(axis);
  std::map<std::int64_t, Name> rows;
  std::vector<Name> parts;
  for (std::int64_t at = padded.begin; at < padded.end; at += at == 0 ? extent : 1) {
    if (at == 0) {
      parts.push_back(slices_the_middle ? draft.held_like(draft.slice(x, axis, {0, extent}), input)
                                        : x);
      continue;
    }
    const std::int64_t from = ops::padding_source(pad.text("mode", ""), at, extent);
    if (!rows.contains(from))
      rows[from] = draft.held_like(draft.slice(x, axis, {from, from + 1}), input);
    parts.push_back(rows[from]);
  }
  return draft.concat(parts, axis);
}

// The box whose positions `indices` lists in order, with a range for each axis that they name.
std::optional<std::vector<Range>> box_of(const Tensor& indices, const Shape& shape) {
  const std::size_t axes = indices.shape().back();
  std::vector<std::int64_t> all = indices.to_integers();
  for (std::size_t at = 0; at < all.size(); ++at) all[at] += all[at] < 0 ? shape[at % axes] : 0;
  std::vector<Range> box;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    box.push_back({all[axis], all[all.size() - axes + axis] + 1});
    if (box[axis].begin < 0 || box[axis].size() <= 0 || box[axis].end > shape[axis]) return {};
  }
  std::size_t expected = axes;
  for (const Range& range : box) expected *= range.size();
  if (expected != all.size()) return {};
  for (std::size_t row = 0; row < all.size() / axes; ++row) {
    std::size_t rest = row;
    for (std::size_t axis = axes; axis-- > 0; rest /= box[axis].size()) {
      if (all[(row * axes) + axis] !=
          box[axis].begin + static_cast<std::int64_t>(rest % box[axis].size()))
        return {};
    }
  }
  return box;
}

// `data`, with `updates` in the place of the box's ranges from `axis` on.
Name assigned(Draft& draft, const Name& data, const Name& updates, const Shape& shape,
              const std::vector<Range>& box, std::int64_t axis) {
  if (axis == std::ssize(box)) return updates;
  const Range range = box[axis];
  if (range.size() == shape[axis]) return assigned(draft, data, updates, shape, box, axis + 1);
  std::vector<Name> parts;
  if (range.begin > 0) parts.push_back(draft.slice(data, axis, {0, range.begin}));
  parts.push_back(assigned(draft, draft.slice(data, axis, range), updates, shape, box, axis + 1));
  if (range.end < shape[axis]) parts.push_back(draft.slice(data, axis, {range.end, shape[axis]}));
  return draft.concat(parts, axis);
}

// Every `step`th row and column of `source`, from an offset.
struct Phase {
  ValueId source;
  std::array<std::int64_t, 2> offset{};
  std::array<std::int64_t, 2> step{1, 1};
};

std::optional<Phase> phase_of(const Subject& subject, ValueId value, std::vector<LayerId>& covered,
                              int depth = 0) {
  const Node* node = subject.producer(value);
  if (node == nullptr || !node->is("Slice") || subject.is_constant(value) || depth == 2)
    return Phase{value};
  const LayerId id = subject.layer_of(*node);
  const auto steps = subject.numbers(id, "steps");
  const auto starts = subject.argument(node->input(1)).tensor(4);
  const auto axes = subject.argument(node->input(3)).numbers_or({0, 1, 2, 3});
  if (!steps || steps->size() != 4 || !starts || !axes || std::ssize(*axes) < starts->size() ||
      subject.argument(node->input(2)).is_computed() || ((*steps)[2] <= 1 && (*steps)[3] <= 1))
    return Phase{value};
  std::optional<Phase> phase = phase_of(subject, node->input(0), covered, depth + 1);
  for (std::int64_t at = 0; phase && at < starts->size(); ++at) {
    const std::int64_t axis = (static_cast<std::int64_t>((*axes)[at]) + 4) % 4;
    const std::int64_t start = starts->to_integers()[at];
    const std::int64_t most = axis < 2 ? 1 : kMostStemChannels;
    if (start < 0 || start >= most || (*steps)[axis] < 1 || (*steps)[axis] > most) return {};
    if (axis < 2) continue;
    phase->offset[axis - 2] += start * phase->step[axis - 2];
    phase->step[axis - 2] *= (*steps)[axis];
  }
  covered.push_back(id);
  return phase;
}

// Weights over the concatenated phases, as weights over their source.
Name spread_weights(Draft& draft, const std::vector<Phase>& phases, const Shape& shape,
                    const std::vector<double>& weights) {
  const auto [rows, columns] = phases[0].step;
  const std::int64_t channels = shape[1] / std::ssize(phases);
  const Shape wide{shape[0], channels, shape[2] * rows, shape[3] * columns};
  std::vector<double> spread(*element_count(wide));
  for (std::int64_t at = 0; at < std::ssize(weights); ++at) {
    const std::int64_t column = at % shape[3];
    const std::int64_t row = at / shape[3] % shape[2];
    const std::int64_t channel = at / shape[3] / shape[2] % shape[1];
    const std::int64_t map =
        (at / shape[3] / shape[2] / shape[1] * channels) + (channel % channels);
    const auto [down, across] = phases[channel / channels].offset;
    spread[(((map * wide[2]) + (row * rows) + down) * wide[3]) + (column * columns) + across] +=
        weights[at];
  }
  return draft.constant(draft.subject().type(phases[0].source).element, wide, spread);
}

void write_into_reader(Draft& draft, const Node& concat, const std::vector<Phase>& phases) {
  const Subject& subject = draft.subject();
  const Node* conv = subject.sole_reader(concat.output(0));
  if (conv == nullptr || !conv->is("Conv") || conv->integer("group", 1) != 1) return;
  const LayerId id = subject.layer_of(*conv);
  const auto weights = subject.argument(conv->input(1)).reals();
  auto strides = subject.numbers(id, "stride");
  auto pads = subject.numbers(id, "pads_begin");
  const auto ends = subject.numbers(id, "pads_end");
  if (!weights || !strides || !pads || !ends || subject.numbers(id, "dilation") != Shape{1, 1})
    return;
  pads->insert(pads->end(), ends->begin(), ends->end());
  const Shape shape = *subject.type(conv->input(1)).shape();
  Shape kernel{shape[2], shape[3]};
  for (Shape* extents : {&kernel, &*strides, &*pads}) {
    for (std::size_t at = 0; at < extents->size(); ++at) (*extents)[at] *= phases[0].step[at % 2];
  }
  draft.define(
      conv->output(0),
      draft.like(*conv,
                 {subject.name(phases[0].source), spread_weights(draft, phases, shape, *weights),
                  subject.name(conv->input(2))},
                 {{"kernel_shape", kernel}, {"strides", *strides}, {"pads", *pads}}, {"auto_pad"}));
}

void write_as_selection(Draft& draft, const Node& concat, const std::vector<Phase>& phases) {
  const std::int64_t channels = *draft.subject().type(concat.output(0)).extent(1);
  if (channels > kMostStemChannels) return;
  std::vector<double> identity(channels * channels);
  for (std::int64_t at = 0; at < channels; ++at) identity[at * (channels + 1)] = 1;
  const Shape step(phases[0].step.begin(), phases[0].step.end());
  draft.define(concat.output(0),
               draft.node("Conv",
                          {draft.subject().name(phases[0].source),
                           spread_weights(draft, phases, {channels, channels, 1, 1}, identity)},
                          {{"kernel_shape", step}, {"strides", step}}));
}

}  // namespace

Found mirrored_pad(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  if (!node.is("Pad") || node.text("mode", "constant") == "constant") return {};
  const auto shape = subject.type(node.input(0)).shape();
  const auto begins = subject.numbers(id, "pads_begin");
  const auto ends = subject.numbers(id, "pads_end");
  if (!shape || !begins || !ends) return {};
  for (std::size_t axis = 0; axis < shape->size(); ++axis) {
    const std::int64_t widest = node.text("mode", "") == "edge"
                                    ? kWidestBorder
                                    : std::min(kWidestBorder, (*shape)[axis] - 1);
    if ((*shape)[axis] == 0 || std::min((*begins)[axis], (*ends)[axis]) < 0 ||
        std::max((*begins)[axis], (*ends)[axis]) > widest)
      return {};
  }
  // A target may join only tensors that it made itself, so the second variant slices them all.
  const auto write = [&node, shape = *shape, begins = *begins, ends = *ends](Draft& draft,
                                                                             std::size_t variant) {
    const Name& input = draft.subject().name(node.input(0));
    Name x = input;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (begins[axis] + ends[axis] == 0) continue;
      const bool is_first = x == input;
      x = bordered(draft, node, is_first ? x : draft.held_like(x, node.input(0)), axis,
                   {-begins[axis], shape[axis] + ends[axis]}, is_first && variant == 1);
    }
    draft.define(node.output(0), x);
  };
  return Site{node.output(0), {id}, 2, write};
}

Found slice_assignment(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  if (!node.is("ScatterND") || node.text("reduction", "none") != "none" ||
      !subject.is_constant(node.input(1)) || !subject.type(node.input(0)).is_static() ||
      subject.converter_of(node.input(0)) != nullptr)
    return {};
  const auto write = [&subject, &node](Draft& draft, std::size_t) {
    const Shape shape = *subject.type(node.input(0)).shape();
    const auto indices = subject.argument(node.input(1)).tensor(kMostIndices);
    const auto box = indices && indices->size() > 0 && indices->rank() > 0 ? box_of(*indices, shape)
                                                                           : std::nullopt;
    if (!box) return;
    Shape filled = shape;
    for (std::size_t axis = 0; axis < box->size(); ++axis) filled[axis] = (*box)[axis].size();
    Name updates = subject.name(node.input(2));
    if (subject.type(node.input(2)).shape() != filled) updates = draft.reshape(updates, filled);
    draft.define(node.output(0),
                 assigned(draft, subject.name(node.input(0)), updates, shape, *box, 0));
  };
  return Site{node.output(0), {id}, 1, write};
}

Found strided_slice_stem(const Subject& subject, LayerId id) {
  const Node& concat = subject.layers().node(id);
  if (!concat.is("Concat") || (concat.integer("axis", 0) + 4) % 4 != 1 ||
      !subject.is_real(concat.output(0)))
    return {};
  std::vector<LayerId> covered{id};
  std::vector<Phase> phases;
  for (const ValueId input : concat.inputs) {
    const std::optional<Phase> phase = phase_of(subject, input, covered);
    if (!phase || phase->source == input || !subject.is_real(phase->source)) return {};
    phases.push_back(*phase);
    auto whole = subject.type(input).shape();
    for (std::size_t axis = 0; whole && axis < 2; ++axis) (*whole)[axis + 2] *= phase->step[axis];
    if (!whole || whole != subject.type(phase->source).shape() ||
        phase->source != phases[0].source || phase->step != phases[0].step ||
        phase->offset[0] >= phase->step[0] || phase->offset[1] >= phase->step[1])
      return {};
  }
  return Site{concat.output(0), covered, 2, [&concat, phases](Draft& draft, std::size_t variant) {
                variant == 0 ? write_into_reader(draft, concat, phases)
                             : write_as_selection(draft, concat, phases);
              }};
}

}  // namespace opfit::rewrites
