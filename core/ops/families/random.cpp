// Operators that draw random numbers. ONNX fixes their distributions, not their values.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "core/ops/cast.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// A node with a seed always draws the same numbers. The others share one stream.
class Dice {
 public:
  explicit Dice(const Node& node) : engine_(seed_of(node)) {}

  // In [0, 1). The standard library's distributions differ from one implementation to the next.
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  static std::uint64_t seed_of(const Node& node) {
    thread_local std::mt19937_64 stream;
    const auto* seed = node.find<float>("seed");
    return seed != nullptr ? std::bit_cast<std::uint32_t>(*seed) : stream();
  }

  std::mt19937_64 engine_;
};

DType type_of(const Call& call, DType otherwise) {
  return dtype_from_onnx(call.node.integer("dtype", static_cast<int>(otherwise)));
}

Tensor random_floats(const Call& call) {
  const Node& node = call.node;
  const bool is_like = node.op.ends_with("Like");
  Tensor y(DType::kFloat64, is_like ? call.input(0).shape() : call.required_list("shape", 0));
  const bool is_normal = node.op.starts_with("RandomNormal");
  const double offset = node.real(is_normal ? "mean" : "low", 0);
  const double scale = is_normal ? node.real("scale", 1) : node.real("high", 1) - offset;
  Dice dice(node);
  for (double& value : y.mutable_values<double>()) {
    value = offset + (scale * (is_normal ? dice.normal() : dice.uniform()));
  }
  y = cast(y, type_of(call, is_like ? call.input(0).type() : DType::kFloat32));
  require_float(y);
  return y;
}

Tensor bernoulli(const Call& call) {
  const Tensor& x = call.input(0);
  Tensor y(DType::kBool, x.shape());
  Dice dice(call.node);
  bool* to = y.mutable_values<bool>().data();
  for (const double chance : x.to_doubles()) *to++ = dice.uniform() < chance;
  return cast(y, type_of(call, x.type()));
}

// The running sums of exp(logits), up to a factor.
std::vector<double> cumulative_weights(std::span<const double> logits) {
  const double peak = std::ranges::max(logits);
  std::vector<double> sums;
  double total = 0;
  for (const double logit : logits) sums.push_back(total += std::exp(logit - peak));
  if (std::isnan(total)) fail("the log-probabilities give no distribution");
  return sums;
}

Tensor multinomial(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank(x, 2, "the input");
  const std::int64_t classes = x.shape()[1];
  if (classes == 0) fail("there is no class to draw");
  const std::int64_t samples = call.node.integer("sample_size", 1);
  Tensor y(DType::kInt64, {x.shape()[0], samples});
  const std::vector<double> logits = x.to_doubles();
  Dice dice(call.node);
  for (std::int64_t row = 0; row < x.shape()[0]; ++row) {
    const auto sums = cumulative_weights(std::span(logits).subspan(row * classes, classes));
    for (std::int64_t& drawn : y.mutable_values<std::int64_t>().subspan(row * samples, samples)) {
      drawn = std::upper_bound(sums.begin(), sums.end() - 1, dice.uniform() * sums.back()) -
              sums.begin();
    }
  }
  return cast(y, type_of(call, DType::kInt32));
}

}  // namespace

void add_random_operators(Table& table) {
  for (const std::string_view name :
       {"RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}) {
    table.add(name, random_floats, {kRandom});
  }
  table.add("Bernoulli", bernoulli, {kRandom});
  table.add("Multinomial", multinomial, {.family = kRandom, .ranks = fixed_ranks<2>});
}

}  // namespace opfit::ops
