// What fuzzed expressions and patterns are parsed with, and tried on.
#pragma once

#include <string>
#include <string_view>

#include "core/analysis/model.h"
#include "core/model/load.h"
#include "core/query/parser.h"

namespace opfit {

// Stands in for a spec's definitions, so that any spec's text parses: each word of `text` that the
// language lacks is a value of no particular kind.
inline query::Vocabulary vocabulary_for(std::string_view text) {
  query::Vocabulary vocabulary{.latest_stage = query::Stage::kModel};
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view word =
        text.substr(start, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start) - start);
    start += word.size() + 1;
    const auto facts = query::layer_facts();
    const bool is_fact = std::ranges::count(facts, word, &query::Fact<LayerId>::name) > 0;
    if (word.size() > 1 && word != "attr" && !is_fact) vocabulary.names.push_back(word);
  }
  vocabulary.lookup = [](const std::string& name) {
    query::Term term{.literal = name.size() % 2 == 0 ? query::number(name.size())
                                                     : query::numbers(Shape{1, 2})};
    return std::make_shared<const query::Term>(std::move(term));
  };
  return vocabulary;
}

inline const Layers& sample_layers() {
  static const Model model(parse_model(R"(<ir_version: 10, opset_import: ["" : 17]>
    g (int8[N,1,4,4] x, float[] open) => (y, z)
      <float s = {0.5}, int8[2,1,1,1] w = {1, -2}, float[1] b = {3}> {
      real = DequantizeLinear(x, s)
      weights = DequantizeLinear(w, s)
      conv = Conv<strides = [2, 1]>(real, weights)
      sum = Add(conv, b)
      relu = Relu(sum)
      gate = Sigmoid(relu)
      swish = Mul(relu, gate)
      y = QuantizeLinear(swish, s)
      z = Concat<axis = -1>(open, swish)
    })"));
  return model.layers;
}

}  // namespace opfit
