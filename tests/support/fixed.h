#pragma once

#include <random>
#include <sstream>

#include "core/model/write.h"
#include "support/assessed.h"
#include "support/scratch.h"
#include "transform/fix/fix.h"

namespace opfit {

// A constant of varied values, for a graph's list of initializers.
inline std::string weights(std::string_view name, const Shape& shape,
                           std::string_view type = "float") {
  std::mt19937 engine(name[0] + shape.size());
  std::string values;
  for (std::int64_t at = 0; at < *element_count(shape); ++at) {
    const int value = static_cast<int>(engine() % 15) - 7;
    values += (at > 0 ? "," : "") +
              (type == "float" ? fmt::format("{:.3f}", value / 8.0) : std::to_string(value));
  }
  std::string dims = to_string(shape);
  std::ranges::replace(dims, 'x', ',');
  return fmt::format("{}[{}] {} = {{{}}}", type, dims, name, values);
}

inline std::vector<Tensor> signed_inputs(const std::vector<NamedType>& inputs) {
  std::mt19937 engine(1);
  std::vector<Tensor> tensors;
  for (const NamedType& input : inputs) {
    Tensor& tensor = tensors.emplace_back(input.type.element, *input.type.shape());
    for (float& value : tensor.mutable_values<float>())
      value = (static_cast<float>(engine() % 8001) / 1000) - 4;
  }
  return tensors;
}

inline FixRequest request_for(bool allows_approximate) {
  FixRequest request{.inputs = signed_inputs};
  for (const rewrites::Rewrite& rewrite : rewrites::all_rewrites()) {
    if (allows_approximate || rewrite.kind != rewrites::Rewrite::Kind::kApproximate)
      request.allowed.push_back(&rewrite);
  }
  return request;
}

// Fixes a model, and checks that fixing the written result changes nothing.
struct Fixed {
  Fixed(std::string_view text, Target chip, const FixRequest& request = request_for(false),
        int opset = 17)
      : target(std::move(chip)),
        original(parse_model(model_text(text, opset))),
        result(fix(original, target, request)) {
    const Scratch scratch;
    std::ostringstream bytes;
    write_model(bytes, result.after->graph);
    if (request.outputs.empty() && !request.min_sqnr_db)
      CHECK_FALSE(
          fix(load_model(scratch.write("m.onnx", bytes.str())), target, request).is_changed());
  }

  std::string changes() const {
    std::string ids;
    for (const Fix::Change& change : result.changes)
      ids += fmt::format("{}{}", ids.empty() ? "" : " ", change.rewrite->id);
    return ids;
  }

  std::size_t count(std::string_view op) const {
    return std::ranges::count(result.after->graph.nodes(), op, &Node::op);
  }
  double sqnr_db() const { return worst_sqnr_db(result.checkpoints); }
  bool is_whole() const { return result.after->assessment.price.fallback_subgraphs == 0; }

  // It fits whole by those rewrites alone, and computes the same.
  void check(std::string_view ids, double least_db = 90) const {
    CHECK(changes() == ids);
    CHECK(is_whole());
    CHECK_FALSE(result.checkpoints.empty());
    CHECK(sqnr_db() >= least_db);
    for (const Fix::Omission& omission : result.omissions)
      CHECK(omission.why == Fix::Omission::Why::kNoGain);
  }

  Target target;
  Graph original;
  Fix result;
};

// `nodes` make `z` from `a`, a convolution's result of 4 channels, and another convolution reads
// `z`.
inline std::string between_convs(std::string_view nodes, std::string_view constants = "",
                                 int channels = 4, std::string_view size = "12,12") {
  return fmt::format(
      "(float[1,4,{}] x) => (y) <{}, {}{}{}> {{ a = Conv(x, first)  {}  y = Conv(z, last) }}", size,
      weights("first", {4, 4, 1, 1}), weights("last", {2, channels, 1, 1}),
      constants.empty() ? "" : ", ", constants, nodes);
}

}  // namespace opfit
