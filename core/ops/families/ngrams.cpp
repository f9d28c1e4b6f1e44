// TfIdfVectorizer, on integer tokens.
#include <algorithm>
#include <map>

#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// Where in a row of the result each n-gram is counted.
using Ngrams = std::map<Integers, std::int64_t>;

Ngrams ngrams_of(const Node& node, const Integers& columns) {
  const Integers tokens = node.integers("pool_int64s");
  const Integers starts = joined(node.integers("ngram_counts"), {std::ssize(tokens)});
  if (starts.front() < 0 || !std::ranges::is_sorted(starts))
    fail("ngram_counts do not fit the pool");
  Ngrams pool;
  std::size_t count = 0;
  for (std::int64_t length = 1; length < std::ssize(starts); ++length) {
    for (std::int64_t at = starts[length - 1]; at < starts[length]; at += length) {
      if (at + length > starts[length] || count == columns.size()) {
        fail("ngram_counts and ngram_indexes do not fit the pool");
      }
      pool[extents(tokens, at, at + length)] = columns[count++];
    }
  }
  return pool;
}

struct Reach {
  std::int64_t shortest;
  std::int64_t longest;
  std::int64_t most_skipped;
};

void count_ngrams(std::span<const std::int64_t> tokens, const Ngrams& pool, const Reach& reach,
                  float* counts) {
  const std::int64_t size = std::ssize(tokens);
  for (std::int64_t step = 1; step <= std::min(reach.most_skipped, size) + 1; ++step) {
    for (std::int64_t first = 0; first < size; ++first) {
      Integers ngram;
      for (std::int64_t at = first; at < size && std::ssize(ngram) < reach.longest; at += step) {
        ngram.push_back(tokens[at]);
        // A single token skips nothing, and so is counted once.
        if (std::ssize(ngram) < reach.shortest || (step > 1 && at == first)) continue;
        if (const auto found = pool.find(ngram); found != pool.end()) ++counts[found->second];
      }
    }
  }
}

// ONNX's text orders the weights as the pool, and runtimes as the result.
std::vector<float> ngram_weights(const Node& node, const Integers& columns, std::int64_t width) {
  const auto* weights = node.find<std::vector<float>>("weights");
  if (weights == nullptr) return std::vector<float>(width, 1);
  bool is_clear = weights->size() == columns.size() && std::ssize(columns) == width;
  for (std::size_t i = 0; is_clear && i < columns.size(); ++i) {
    is_clear = (*weights)[i] == (*weights)[columns[i]];
  }
  if (!is_clear) fail("opfit needs a weight for each n-gram, and ngram_indexes in their order");
  return *weights;
}

Tensor tf_idf_vectorizer(const Call& call) {
  const Tensor& x = call.input(0);
  const Integers tokens = integers_of(x, "the tokens");
  if (x.rank() != 1) require_rank(x, 2, "a batch of tokens");
  const std::string_view mode = choice(call.node, "mode", {"TF", "IDF", "TFIDF"});
  const Reach reach{.shortest = call.required_integer("min_gram_length"),
                    .longest = call.required_integer("max_gram_length"),
                    .most_skipped = call.required_integer("max_skip_count")};
  if (reach.shortest < 1 || reach.longest < reach.shortest || reach.most_skipped < 0) {
    fail("min_gram_length, max_gram_length and max_skip_count allow no n-gram");
  }
  const Integers columns = call.node.integers("ngram_indexes");
  if (columns.empty() || std::ranges::min(columns) < 0) fail("ngram_indexes are not indices");
  const std::int64_t width = checked_sum(std::ranges::max(columns), 1);
  Tensor y(DType::kFloat32, joined(extents(x.shape(), 0, x.rank() - 1), {width}));
  const std::span<float> counts = y.mutable_values<float>();
  const Ngrams pool = ngrams_of(call.node, columns);
  const std::int64_t length = x.shape().back();
  for (std::int64_t row = 0; row < y.size() / width; ++row) {
    count_ngrams(std::span(tokens).subspan(row * length, length), pool, reach,
                 &counts[row * width]);
  }
  if (mode == "TF") return y;
  const std::vector<float> weights = ngram_weights(call.node, columns, width);
  for (std::int64_t i = 0; i < y.size(); ++i) {
    counts[i] = weights[i % width] * (mode == "IDF" ? std::min(counts[i], 1.0F) : counts[i]);
  }
  return y;
}

}  // namespace

void add_ngram_operators(Table& table) {
  table.add("TfIdfVectorizer", tf_idf_vectorizer, {.growth = 2});
}

}  // namespace opfit::ops
