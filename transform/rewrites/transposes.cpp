#include <algorithm>

#include "core/ops/rearrange.h"
#include "transform/rewrites/finders.h"
#include "transform/rewrites/formats.h"

namespace opfit::rewrites {
namespace {

constexpr std::size_t kMostCrossedLayers = 16;

bool ignores_layout(const Subject& subject, const Node& node) {
  if (ops::is_conversion(node)) return has_one_scale(subject, node);
  return ops::traits_of(node).is_elementwise() && node.outputs.size() == 1;
}

// The nodes between a Transpose and the transposes before it, which it can be moved across.
class Region {
 public:
  Region(const Subject& subject, Shape perm) : subject_(&subject), perm_(std::move(perm)) {}

  const std::vector<const Node*>& nodes() const { return nodes_; }

  // Whether every way back from `value` ends at a Transpose or a constant.
  bool take(ValueId value) {
    if (value == kAbsent) return true;
    if (subject_->is_constant(value))
      return subject_->type(value).elements() == 1 || subject_->argument(value).reals();
    const Node* node = subject_->producer(value);
    if (node == nullptr || subject_->type(value).dims.value_or(Dims{}).size() != perm_.size() ||
        nodes_.size() == kMostCrossedLayers)
      return false;
    if (std::ranges::count(nodes_, node) > 0) return true;
    nodes_.push_back(node);
    if (node->is("Transpose"))
      return subject_->numbers(subject_->layer_of(*node), "perm").has_value();
    return ignores_layout(*subject_, *node) &&
           std::ranges::all_of(node->inputs, [&](ValueId input) { return take(input); });
  }

  // Whether moving across it leaves nothing to be computed twice.
  bool is_closed(LayerId last) const {
    const Layers& layers = subject_->layers();
    const auto is_inside = [&](LayerId id) {
      return id == last || std::ranges::count(nodes_, &layers.node(id)) > 0;
    };
    return std::ranges::all_of(nodes_, [&](const Node* node) {
      return node->is("Transpose") ||
             (!layers.is_graph_output(node->output(0)) &&
              std::ranges::all_of(layers.readers(node->output(0)), is_inside));
    });
  }

  // `value`, with its axes permuted.
  Name permuted(Draft& draft, ValueId value, std::map<ValueId, Name>& done) const {
    if (value == kAbsent) return {};
    if (!done.contains(value))
      done[value] = subject_->is_constant(value) ? permuted_constant(draft, value)
                                                 : permuted_result(draft, value, done);
    return done[value];
  }

 private:
  Name permuted_constant(Draft& draft, ValueId value) const {
    if (subject_->type(value).elements() == 1) return subject_->name(value);
    const Tensor tensor = subject_->analysis().constants().compute(value);
    Shape shape = tensor.shape();
    shape.insert(shape.begin(), perm_.size() - shape.size(), 1);
    return draft.constant(ops::transposed(tensor.reshaped(shape), perm_));
  }

  Name permuted_result(Draft& draft, ValueId value, std::map<ValueId, Name>& done) const {
    const Node& node = *subject_->producer(value);
    if (!node.is("Transpose")) {
      std::vector<Name> inputs;
      inputs.reserve(node.inputs.size());
      for (const ValueId input : node.inputs) inputs.push_back(permuted(draft, input, done));
      return draft.copy(node, std::move(inputs))[0];
    }
    const Shape first = *subject_->numbers(subject_->layer_of(node), "perm");
    Shape both;
    for (const std::int64_t axis : perm_) both.push_back(first[axis]);
    const Name& x = subject_->name(node.input(0));
    return std::ranges::is_sorted(both) ? x : draft.node("Transpose", {x}, {{"perm", both}});
  }

  const Subject* subject_;
  Shape perm_;
  std::vector<const Node*> nodes_;
};

// One that moves only axes of one element changes nothing but the shape.
Found as_reshape(const Subject& subject, LayerId id, Shape perm) {
  const Node& node = subject.layers().node(id);
  const auto shape = subject.type(node.input(0)).shape();
  if (!shape || subject.broken_rules(id).empty()) return {};
  std::erase_if(perm, [&](std::int64_t axis) { return (*shape)[axis] == 1; });
  if (!std::ranges::is_sorted(perm)) return {};
  return Site{node.output(0), {id}, 1, [&node, shape](Draft& draft, std::size_t) {
                const Name& x = draft.subject().name(node.input(0));
                const auto result = draft.subject().type(node.output(0)).shape();
                draft.define(node.output(0), result == shape ? x : draft.reshape(x, *result));
              }};
}

}  // namespace

Found cancelling_transposes(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  const std::optional<Shape> perm =
      node.is("Transpose") ? subject.numbers(id, "perm") : std::nullopt;
  if (!perm) return {};
  Region region(subject, *perm);
  if (!region.take(node.input(0)) || !region.is_closed(id)) return as_reshape(subject, id, *perm);
  std::vector<LayerId> covered{id};
  for (const Node* inner : region.nodes()) covered.push_back(subject.layer_of(*inner));
  return Site{node.output(0), covered, 1, [&node, region](Draft& draft, std::size_t) {
                std::map<ValueId, Name> done;
                draft.define(node.output(0), region.permuted(draft, node.input(0), done));
              }};
}

Found depth_to_space(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  const std::optional<Shape> input = subject.type(node.input(0)).shape();
  const std::optional<Shape> result = subject.type(node.output(0)).shape();
  if (!node.is("DepthToSpace") || !input || !result) return {};
  const auto write = [&node, x = *input, y = *result](Draft& draft, std::size_t) {
    const std::int64_t block = node.integer("blocksize", 1);
    const bool is_by_column = node.text("mode", "DCR") == "CRD";
    const Shape parts = is_by_column ? Shape{x[0], y[1], block, block, x[2], x[3]}
                                     : Shape{x[0], block, block, y[1], x[2], x[3]};
    const Shape perm = is_by_column ? Shape{0, 1, 4, 2, 5, 3} : Shape{0, 3, 4, 1, 5, 2};
    const Name split =
        draft.held_like(draft.reshape(draft.subject().name(node.input(0)), parts), node.input(0));
    const Name spread =
        draft.held_like(draft.node("Transpose", {split}, {{"perm", perm}}), node.input(0));
    draft.define(node.output(0), draft.reshape(spread, y));
  };
  return Site{node.output(0), {id}, 1, write};
}

}  // namespace opfit::rewrites
