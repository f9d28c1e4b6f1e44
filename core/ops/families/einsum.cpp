// Einsum, as one batched matrix product for each operand after the first.
#include <algorithm>
#include <cctype>
#include <map>

#include "core/ops/cast.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// A letter is its character code. The axes of an ellipsis are -1, -2, ... from its end.
using Labels = Integers;
using Extents = std::map<std::int64_t, std::int64_t>;

constexpr std::string_view kEllipsis = "...";

struct Term {
  Tensor tensor;
  Labels labels;
};

bool has(const Labels& labels, std::int64_t label) {
  return std::ranges::count(labels, label) != 0;
}

// Whether it is made of letters, and at most one ellipsis.
bool is_term(std::string text) {
  if (const std::size_t dots = text.find(kEllipsis); dots != std::string::npos)
    text.erase(dots, kEllipsis.size());
  return std::ranges::all_of(text, [](unsigned char c) { return c < 128 && std::isalpha(c) != 0; });
}

Labels labels_of(std::string_view text, std::int64_t ellipsis_axes) {
  if (!is_term(std::string(text))) fail("the equation has '{}' for letters", text);
  Labels labels(text.begin(), text.end());
  if (std::erase(labels, '.') == 0) return labels;
  const auto dots = static_cast<std::ptrdiff_t>(text.find(kEllipsis));
  for (std::int64_t label = -1; label >= -ellipsis_axes; --label)
    labels.insert(labels.begin() + dots, label);
  return labels;
}

Labels operand_labels(std::string_view text, std::int64_t rank) {
  return labels_of(text, rank - std::ssize(labels_of(text, 0)));
}

Term term_of(std::string_view text, const Tensor& x) {
  const Labels labels = operand_labels(text, x.rank());
  require_rank(x, std::ssize(labels), "an operand of this equation");
  return {as_factor(x), labels};
}

std::vector<Term> terms_of(const Call& call, std::string_view text) {
  if (std::ranges::count(text, ',') + 1 != std::ssize(call.inputs)) {
    fail("the equation does not have {} operands", call.inputs.size());
  }
  std::vector<Term> terms;
  for (std::size_t index = 0; index < call.inputs.size(); ++index) {
    const std::size_t comma = text.find(',');
    require_same_type(call.input(0), call.input(index));
    terms.push_back(term_of(text.substr(0, comma), call.input(index)));
    text.remove_prefix(comma + 1);
  }
  return terms;
}

Extents extents_of(const std::vector<Term>& terms) {
  Extents extents;
  for (const Term& term : terms) {
    for (std::size_t axis = 0; axis < term.labels.size(); ++axis) {
      std::int64_t& extent = extents.try_emplace(term.labels[axis], 1).first->second;
      extent = broadcast_shape({extent}, {term.tensor.shape()[axis]}).front();
    }
  }
  return extents;
}

// The ellipsis, then the letters that are used once, in alphabetical order.
Labels implied_output(std::string_view operands, const Extents& extents) {
  Labels labels;
  for (const auto& [label, extent] : extents) {
    if (label < 0 || std::ranges::count(operands, label) == 1) labels.push_back(label);
  }
  return labels;
}

Labels stated_output(std::string_view text, const Extents& extents) {
  Labels labels = labels_of(text, extents.empty() ? 0 : -extents.begin()->first);
  for (const std::int64_t label : labels) {
    if (!extents.contains(label) || std::ranges::count(labels, label) > 1) {
      fail("the result's '{}' is repeated or is in no operand", static_cast<char>(label));
    }
  }
  return labels;
}

Shape shape_of(const Labels& labels, const Extents& extents) {
  Shape shape;
  for (const std::int64_t label : labels) shape.push_back(extents.at(label));
  return shape;
}

// Takes the diagonal of a label that the term repeats, and broadcasts one that it lacks.
Tensor arranged(const Term& term, const Labels& labels, const Extents& extents) {
  const Strides own = broadcast_strides(term.tensor.shape(), term.tensor.shape());
  Strides strides(labels.size());
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    strides[std::ranges::find(labels, term.labels[axis]) - labels.begin()] += own[axis];
  }
  return strided_copy(term.tensor, shape_of(labels, extents), strides);
}

Tensor as_matrices(const Term& term, const Labels& batch, const Labels& rows, const Labels& columns,
                   const Extents& extents) {
  const auto count = [&](const Labels& labels) {
    return volume(shape_of(labels, extents), 0, std::ssize(labels));
  };
  return arranged(term, joined(joined(batch, rows), columns), extents)
      .reshaped({count(batch), count(rows), count(columns)});
}

// The product, summed over the labels that are not `needed`.
Term contracted(const Term& a, const Term& b, const Labels& needed, const Extents& extents) {
  Labels batch;
  Labels rows;
  Labels columns;
  Labels summed;
  for (const auto& [label, extent] : extents) {
    const bool in_a = has(a.labels, label);
    const bool in_b = has(b.labels, label);
    if (!in_a && !in_b) continue;
    Labels& kept = in_a && in_b ? batch : in_a ? rows : columns;
    (has(needed, label) ? kept : summed).push_back(label);
  }
  const Labels labels = joined(joined(batch, rows), columns);
  const Tensor product = matrix_product(as_matrices(a, batch, rows, summed, extents),
                                        as_matrices(b, batch, summed, columns, extents));
  return {product.reshaped(shape_of(labels, extents)), labels};
}

Tensor einsum(const Call& call) {
  std::string equation(call.node.text("equation", ""));
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  const std::string operands = equation.substr(0, arrow);
  std::vector<Term> terms = terms_of(call, operands);
  const Extents extents = extents_of(terms);
  const Labels output = arrow == std::string::npos
                            ? implied_output(operands, extents)
                            : stated_output(equation.substr(arrow + 2), extents);
  if (terms.size() == 1) terms.push_back({cast(scalar(1), terms.front().tensor.type()), {}});
  Term result = terms.front();
  for (std::size_t index = 1; index < terms.size(); ++index) {
    Labels needed = output;
    for (const Term& later : std::span(terms).subspan(index + 1)) {
      needed = joined(needed, later.labels);
    }
    result = contracted(result, terms[index], needed, extents);
  }
  return cast(arranged(result, output, extents), call.input(0).type());
}

// onnx's inference does not compare the extents that share a letter. The shape is left to it.
std::optional<Dims> checked_letters(const Signature& call) {
  std::string equation(call.node.text("equation", ""));
  std::erase(equation, ' ');
  Extents seen;
  for (std::size_t index = 0, start = 0; index < call.inputs.size(); ++index) {
    if (start > equation.size()) break;
    const std::string term = equation.substr(start, equation.find_first_of(",-", start) - start);
    start += term.size() + 1;
    const Dims* dims = call.dims(index);
    if (dims == nullptr || !is_term(term)) continue;
    const Labels labels = operand_labels(term, std::ssize(*dims));
    if (labels.size() != dims->size()) continue;
    for (std::size_t axis = 0; axis < labels.size(); ++axis) {
      const std::int64_t extent = (*dims)[axis].size.value_or(1);
      if (labels[axis] < 0 || extent == 1) continue;
      const std::int64_t first = seen.try_emplace(labels[axis], extent).first->second;
      if (first != extent)
        fail("'{}' is both {} and {}", static_cast<char>(labels[axis]), first, extent);
    }
  }
  return std::nullopt;
}

// The operands are multiplied from the left, and each product takes one step for each combination
// of its labels.
Count einsum_macs(const Signature& call, const Type& /*result*/) {
  if (call.inputs.size() < 2) return 0;
  std::string equation(call.node.text("equation", ""));
  std::erase(equation, ' ');
  const bool is_implicit = equation.find("->") == std::string::npos;
  Extents held;
  double total = 0;
  for (std::size_t index = 0, start = 0; index < call.inputs.size(); ++index) {
    const std::optional<Shape> shape = call.type(index).shape();
    if (!shape || start > equation.size()) return std::nullopt;
    const std::string term = equation.substr(start, equation.find_first_of(",-", start) - start);
    if (!is_term(term)) return std::nullopt;
    const Labels labels = operand_labels(term, std::ssize(*shape));
    if (labels.size() != shape->size()) return std::nullopt;
    for (std::size_t axis = 0; axis < labels.size(); ++axis)
      held[labels[axis]] = std::max(held[labels[axis]], (*shape)[axis]);
    start += term.size() + 1;
    if (index == 0) continue;
    double steps = 1;
    for (const auto& [label, extent] : held) steps *= static_cast<double>(extent);
    total += steps;
    std::erase_if(held, [&](const auto& one) {
      const auto letter = static_cast<char>(one.first);
      const bool is_implied = is_implicit && std::ranges::count(equation, letter) == 1;
      return one.first > 0 && !is_implied && equation.find(letter, start) == std::string::npos;
    });
  }
  return total;
}

}  // namespace

void add_einsum_operators(Table& table) {
  table.add("Einsum", einsum,
            {.properties = kReordersAxes,
             .roles = {kData},
             .growth = 2,
             .shape = checked_letters,
             .macs = einsum_macs});
}

}  // namespace opfit::ops
