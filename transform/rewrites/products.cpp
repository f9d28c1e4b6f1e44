// Convolutions and matrix products, split by their channels.
#include <algorithm>
#include <array>

#include "core/ops/rearrange.h"
#include "transform/rewrites/epilogue.h"
#include "transform/rewrites/finders.h"

namespace opfit::rewrites {
namespace {

constexpr auto kPartCounts = std::to_array<std::int64_t>({1, 2, 3, 4, 6, 8, 16, 32});
constexpr std::int64_t kMostParts = 64;
constexpr std::int64_t kMostDenseWeights = std::int64_t{1} << 24;

Range share(std::int64_t whole, std::int64_t part, std::int64_t parts) {
  return {whole * part / parts, whole * (part + 1) / parts};
}

struct Product {
  const Node* node;
  ops::OperandSlots weights{1};
  std::size_t bias = 2;
  Shape weight_shape;
  std::int64_t channel_axis = 1;  // of its input and output
  std::int64_t out_axis = 0;      // of its weights
  std::int64_t group = 1;
  std::int64_t in_channels = 0;
  std::int64_t out_channels = 0;
  Epilogue epilogue;

  bool is_transposed() const { return node->is("ConvTranspose"); }
};

std::optional<Product> product_at(const Subject& subject, LayerId id) {
  const Layer& layer = subject.layers()[id];
  const Node& node = subject.layers().node(id);
  if (!has_weights(layer) || !is_just_its_operator(subject, id)) return {};
  Product product{.node = &node, .group = node.integer("group", 1)};
  if (const auto form = ops::quantized_form(node)) {
    product.weights = form->inputs[1];
    product.bias = form->inputs.size() > 2 ? form->inputs[2].data : kAbsent;
  }
  const ValueId weights = node.input(product.weights.data);
  const Type& input = subject.type(node.input(0));
  const Type& output = subject.type(node.output(0));
  if (!subject.is_constant(weights) || !subject.type(weights).is_static() || !input.dims ||
      !output.dims || node.integer("transA", 0) != 0 || node.integer("channels_last", 0) != 0)
    return {};
  product.weight_shape = *subject.type(weights).shape();
  const bool is_conv = layer.traits->is(ops::kConvolution);
  if (!is_conv && (product.weight_shape.size() != 2 || input.dims->empty())) return {};
  product.channel_axis = is_conv ? 1 : input.rank() - 1;
  product.out_axis = ops::output_channel_axis(layer.op, node) == 0 ? 0 : 1;
  product.in_channels = input.extent(product.channel_axis).value_or(0);
  product.out_channels = output.extent(product.channel_axis).value_or(0);
  product.epilogue = epilogue_of(subject, node.output(0));
  return product.in_channels > 0 && product.out_channels > 0 ? std::optional(product)
                                                             : std::nullopt;
}

Name input_part(Draft& draft, const Product& product, Range channels) {
  const ValueId x = product.node->input(0);
  const Name& whole = draft.subject().name(x);
  if (channels.size() == product.in_channels) return whole;
  return draft.held_like(draft.slice(whole, product.channel_axis, channels), x);
}

// The node's inputs, with those that have a value for each output channel cut to `outputs`.
std::vector<Name> inputs_for(Draft& draft, const Product& product, Range outputs) {
  std::vector<Name> inputs = draft.inputs_of(*product.node);
  for (const std::size_t slot : {product.weights.scale, product.weights.zero_point, product.bias}) {
    const ValueId value = product.node->input(slot);
    if (value == kAbsent) continue;
    const Type& type = draft.subject().type(value);
    if (!type.dims) draft.reject();
    if (!type.dims || type.dims->empty() || type.extent(-1) == 1) continue;
    inputs[slot] = draft.part_of(value, type.rank() - 1, outputs);
  }
  return inputs;
}

// The weights of `groups` groups as those of one, with zeros where a channel meets another group's.
Tensor block_diagonal(const Tensor& weights, std::int64_t groups) {
  Shape shape = weights.shape();
  shape[1] *= groups;
  Tensor dense(weights.type(), shape);
  const std::size_t row = weights.bytes().size() / shape[0];
  for (std::int64_t at = 0; at < shape[0]; ++at) {
    const std::int64_t group = at / (shape[0] / groups);
    std::ranges::copy(weights.bytes().subspan(at * row, row),
                      dense.mutable_bytes().subspan(((at * groups) + group) * row).begin());
  }
  return dense;
}

void write_groups(Draft& draft, const Product& product, std::int64_t parts, bool stay_grouped) {
  const std::int64_t ins = product.in_channels / product.group;
  const std::int64_t outs = product.out_channels / product.group;
  std::vector<Name> results;
  for (std::int64_t part = 0; part < parts; ++part) {
    const Range groups = share(product.group, part, parts);
    const Range outputs{groups.begin * outs, groups.end * outs};
    const Range channels{groups.begin * ins, groups.end * ins};
    std::vector<Name> inputs = inputs_for(draft, product, outputs);
    inputs[0] = input_part(draft, product, channels);
    std::function<Tensor(const Tensor&)> densify;
    if (!stay_grouped && groups.size() > 1)
      densify = [&](const Tensor& weights) { return block_diagonal(weights, groups.size()); };
    inputs[product.weights.data] =
        draft.part_of(product.node->input(product.weights.data), 0,
                      product.is_transposed() ? channels : outputs, densify);
    const Name conv =
        draft.like(*product.node, std::move(inputs), {{"group", stay_grouped ? groups.size() : 1}});
    results.push_back(apply_to_part(draft, product.epilogue, conv, 1, outputs));
  }
  draft.define(product.epilogue.result(), draft.concat(results, 1));
}

// A layer has no format where its zero point comes at run time, so the node's own is asked too.
bool stores_zero_as_zero(const Subject& subject, const Product& product, LayerId id) {
  const std::optional<StatedFormat>& format = subject.layers()[id].inputs[1].quantization;
  return subject.argument(product.node->input(product.weights.zero_point)).is_zero() &&
         (!format || subject.argument(format->zero_point).is_zero());
}

// The sum, over parts of the input channels, of the products for `outputs`.
Name write_sum(Draft& draft, const Product& product, Range outputs,
               const std::vector<Name>& input_parts) {
  const ValueId weights = product.node->input(product.weights.data);
  const std::int64_t parts = std::ssize(input_parts);
  std::vector<Name> inputs = inputs_for(draft, product, outputs);
  Name sum;
  for (std::int64_t part = 0; part < parts; ++part) {
    inputs[0] = input_parts[part];
    const Range channels = share(product.in_channels, part, parts);
    const auto of_channels = [&](const Tensor& all) {
      return ops::sliced(all, 1 - product.out_axis, channels.begin, channels.size());
    };
    inputs[product.weights.data] =
        parts == 1 ? draft.part_of(weights, product.out_axis, outputs)
                   : draft.part_of(weights, product.out_axis, outputs, of_channels);
    const Name term = draft.like(*product.node, inputs);
    sum = part == 0 ? term : draft.node("Add", {sum, term});
    inputs.resize(std::min(inputs.size(), product.bias));
  }
  return sum;
}

void write_blocks(Draft& draft, const Product& product, std::int64_t out_parts,
                  std::int64_t in_parts) {
  std::vector<Name> input_parts;
  input_parts.reserve(in_parts);
  for (std::int64_t part = 0; part < in_parts; ++part)
    input_parts.push_back(input_part(draft, product, share(product.in_channels, part, in_parts)));
  std::vector<Name> results;
  for (std::int64_t part = 0; part < out_parts; ++part) {
    const Range outputs = share(product.out_channels, part, out_parts);
    const Name sum = write_sum(draft, product, outputs, input_parts);
    // A whole result keeps its epilogue, so that a later rewrite can see to it.
    if (out_parts == 1) return draft.define(product.node->output(0), sum);
    results.push_back(apply_to_part(draft, product.epilogue, sum, product.channel_axis, outputs));
  }
  draft.define(product.epilogue.result(), draft.concat(results, product.channel_axis));
}

}  // namespace

Found grouped_convolution(const Subject& subject, LayerId id) {
  if (subject.layers().node(id).integer("group", 1) <= 1) return {};
  const std::optional<Product> product = product_at(subject, id);
  if (!product) return {};
  const std::int64_t group = product->group;
  const bool is_depthwise = group == product->in_channels && group == product->out_channels;
  const bool can_densify = !product->is_transposed() && stores_zero_as_zero(subject, *product, id);
  const std::int64_t weights = *element_count(product->weight_shape);
  std::vector<std::int64_t> counts;
  for (std::int64_t parts = 1; parts <= std::min(group, kMostParts); ++parts) {
    const bool fits_dense =
        can_densify && group % parts == 0 && weights <= kMostDenseWeights / (group / parts);
    if (is_depthwise ? parts > 1 && std::ranges::count(kPartCounts, parts) > 0
                     : parts == group || fits_dense)
      counts.push_back(parts);
  }
  std::vector<double> growths;
  growths.reserve(counts.size());
  for (const std::int64_t parts : counts)
    growths.push_back(is_depthwise ? 1 : static_cast<double>(group) / parts);
  return Site{product->epilogue.result(), layers_of(subject, id, product->epilogue), counts.size(),
              [product = *product, counts, is_depthwise](Draft& draft, std::size_t variant) {
                draft.work_on(*product.node);
                write_groups(draft, product, counts[variant], is_depthwise);
              },
              growths};
}

Found large_product(const Subject& subject, LayerId id) {
  if (subject.broken_rules(id).empty()) return {};
  const std::optional<Product> product = product_at(subject, id);
  if (!product || product->group != 1) return {};
  // A partial sum has no format of its own.
  const bool can_sum = subject.is_real(product->node->input(0)) &&
                       subject.is_real(product->node->input(product->weights.data));
  std::vector<std::pair<std::int64_t, std::int64_t>> counts;
  for (const std::int64_t ins : kPartCounts) {
    for (const std::int64_t outs : kPartCounts) {
      if (ins * outs > 1 && ins * outs <= kMostParts && ins <= product->in_channels &&
          outs <= product->out_channels && (ins == 1 || can_sum))
        counts.emplace_back(outs, ins);
    }
  }
  std::ranges::stable_sort(counts, {},
                           [](const auto& count) { return count.first * count.second; });
  return Site{product->epilogue.result(), layers_of(subject, id, product->epilogue), counts.size(),
              [product = *product, counts](Draft& draft, std::size_t variant) {
                draft.work_on(*product.node);
                write_blocks(draft, product, counts[variant].first, counts[variant].second);
              }};
}

}  // namespace opfit::rewrites
