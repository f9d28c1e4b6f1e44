// Small TFLite models that hold, between them, each kind of thing that a file can.
#pragma once

#include <memory>
#include <vector>

#include "support/tflite.h"

namespace opfit {

// In int8, with a scale for each channel and an open batch. An Ethos-U leaves its custom operator.
inline Graph tflite_classifier(bool has_custom_operator = false) {
  TfliteSketch net;
  const TfliteForm maps = int8_form(0.5F, -3);
  const ValueId x = net.input("x", {1, 8, 6, 3}, maps);
  net.builder.value(x).open_axes = 1;
  const auto by_channel = [](DType type, float scale, std::int64_t axis) {
    const Quantization numbers{{scale, scale / 2, scale, scale / 4}, {0, 0, 0, 0}, axis};
    return TfliteForm{type, std::make_shared<const Quantization>(numbers)};
  };
  const auto bias = [&] { return net.weights({4}, by_channel(DType::kInt32, 1.0F / 64, 0)); };
  const ValueId padded =
      net.add("PAD", {x, net.constant<std::int32_t>({4, 2}, {0, 0, 1, 2, 0, 3, 0, 0})}, "padded",
              {1, 11, 9, 3}, maps);
  const ValueId filters = net.weights({4, 3, 2, 3}, by_channel(DType::kInt8, 1.0F / 32, 0));
  ValueId map = net.add("CONV_2D", {padded, filters, bias()}, "conv", {1, 6, 5, 4}, maps,
                        window_options(2, "SAME", "RELU6"));
  if (has_custom_operator) {
    map =
        net.add("Warp", {map}, "warped", {1, 6, 5, 4}, maps,
                {{std::string(tflite::kCustomOptions), tflite::custom_options({{"turn", 0.5F}})}});
  }
  Attributes depthwise = window_options();
  depthwise.emplace_back("depth_multiplier", std::int64_t{1});
  const ValueId taps = net.weights({1, 3, 3, 4}, by_channel(DType::kInt8, 1.0F / 32, 3));
  map =
      net.add("DEPTHWISE_CONV_2D", {map, taps, bias()}, "depthwise", {1, 6, 5, 4}, maps, depthwise);
  const ValueId mean = net.add("MEAN", {map, net.integers({1, 2})}, "mean", {1, 4}, maps);
  const ValueId rows = net.weights({5, 4}, int8_form(1.0F / 16));
  return net.finish({net.add("FULLY_CONNECTED", {mean, rows, kAbsent}, "y", {1, 5}, maps)});
}

// Doubles `x` three times.
inline Graph tflite_loop() {
  const TfliteForm count{DType::kInt32};
  TfliteSketch test;
  const ValueId round = test.input("round", {1}, count);
  test.input("value", {2});
  const Graph condition =
      test.finish({test.add("LESS", {round, test.integers({3})}, "goes_on", {1}, {DType::kBool})});
  TfliteSketch step;
  const ValueId done = step.input("round", {1}, count);
  const ValueId value = step.input("value", {2});
  const Graph body = step.finish({step.add("ADD", {done, step.integers({1})}, "next", {1}, count),
                                  step.add("ADD", {value, value}, "doubled", {2})});
  TfliteSketch net;
  const ValueId x = net.input("x", {2});
  const ValueId y = net.tensor("y", {2});
  net.builder.add_node("WHILE", {net.integers({0}), x}, {net.tensor("rounds", {1}, count), y},
                       {{"cond_subgraph_index", std::make_shared<const Graph>(condition)},
                        {"body_subgraph_index", std::make_shared<const Graph>(body)}});
  return net.finish({y});
}

// Gives the sum of its inputs so far, and keeps a second variable that no output needs.
inline Graph tflite_accumulator() {
  const TfliteForm sums = int8_form(1);
  const Shape shape{1, 2, 2, 1};
  TfliteSketch start;
  for (const char* name : {"total", "last"})
    start.builder.add_node("ASSIGN_VARIABLE",
                           {start.variable_handle(name), start.weights(shape, sums)}, {});
  TfliteSketch net;
  const ValueId x = net.input("x", shape, sums);
  net.builder.add_node("CALL_ONCE", {}, {},
                       {{"init_subgraph_index", std::make_shared<const Graph>(start.finish({}))}});
  const ValueId total = net.variable_handle("total");
  const ValueId before = net.add("READ_VARIABLE", {total}, "before", shape, sums);
  net.builder.add_node("ASSIGN_VARIABLE", {net.variable_handle("last"), x}, {});
  const ValueId y = net.add("ADD", {before, x}, "y", shape, sums);
  net.builder.add_node("ASSIGN_VARIABLE", {total, y}, {});
  return net.finish({y});
}

inline std::vector<Graph> tflite_models() {
  return {tflite_classifier(true), tflite_loop(), tflite_accumulator()};
}

}  // namespace opfit
