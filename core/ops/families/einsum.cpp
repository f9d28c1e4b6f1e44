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

Labels letters_of(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return c < 128 && std::isalpha(c) != 0; };
  if (!std::ranges::all_of(text, is_letter)) fail("the equation has '{}' for letters", text);
  return {text.begin(), text.end()};
}

Labels labels_of(std::string_view text, std::int64_t ellipsis_axes) {
  const std::size_t dots = text.find(kEllipsis);
  if (dots == std::string_view::npos) return letters_of(text);
  Labels labels = letters_of(text.substr(0, dots));
  for (std::int64_t label = -ellipsis_axes; label < 0; ++label) labels.push_back(label);
  return joined(labels, letters_of(text.substr(dots + kEllipsis.size())));
}

Term term_of(std::string_view text, const Tensor& x) {
  const Labels labels = labels_of(text, x.rank() - std::ssize(labels_of(text, 0)));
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

}  // namespace

void add_einsum_operators(Table& table) { table.add("Einsum", einsum); }

}  // namespace opfit::ops
