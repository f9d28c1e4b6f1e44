#include <algorithm>

#include "timings/networks.h"

namespace opfit {
namespace {

using Map = Builder::Map;

constexpr int kClasses = 80;
constexpr int kBoxChannels = 64;

Map unit(Builder& net, const Map& x, int channels, int kernel, int stride = 1, int groups = 1) {
  return net.silu(net.conv(x, channels, {kernel, kernel, stride}, groups));
}

Map bottleneck(Builder& net, const Map& x, int hidden) {
  return net.apply("Add", {x, unit(net, unit(net, x, hidden, 3), x.channels, 3)});
}

Map nested_block(Builder& net, const Map& x) {
  const int half = x.channels / 2;
  const Map deep = bottleneck(net, bottleneck(net, unit(net, x, half, 1), half), half);
  return unit(net, net.concat({deep, unit(net, x, half, 1)}), x.channels, 1);
}

Map stage(Builder& net, const Map& x, int channels, int hidden, bool is_nested = false) {
  std::vector<Map> parts = net.split(unit(net, x, 2 * hidden, 1), {hidden, hidden});
  parts.push_back(is_nested ? nested_block(net, parts[1]) : bottleneck(net, parts[1], hidden / 2));
  return unit(net, net.concat(parts), channels, 1);
}

Map pyramid_pool(Builder& net, const Map& x) {
  std::vector<Map> parts{unit(net, x, x.channels / 2, 1)};
  for (int at = 0; at < 3; ++at) parts.push_back(net.pool("MaxPool", parts[at], {5}));
  return unit(net, net.concat(parts), x.channels, 1);
}

Map attention(Builder& net, const Map& x) {
  const char* transposed = "Transpose<perm = [0, 1, 3, 2]>";
  const int half = x.channels / 2;
  const std::vector<Map> halves = net.split(unit(net, x, x.channels, 1), {half, half});
  const Map heads = net.reshape(net.conv(halves[1], 2 * half, {1}), {1, -1, 128, 400});
  const std::vector<Map> qkv = net.split(heads, {32, 32, 64}, 2);
  Map scores = net.apply("MatMul", {net.apply(transposed, {qkv[0]}), qkv[1]});
  scores = net.apply("Softmax", {net.apply("Mul", {scores, net.constant({1})})});
  const auto as_map = [&](const Map& y) {
    return Map{net.reshape(y, {1, half, 20, 20}).name, half};
  };
  Map y = as_map(net.apply("MatMul", {qkv[2], net.apply(transposed, {scores})}));
  y = net.apply("Add", {y, net.conv(as_map(qkv[2]), half, {3}, half)});
  y = net.apply("Add", {halves[1], net.conv(y, half, {1})});
  y = net.apply("Add", {y, net.conv(unit(net, y, 2 * half, 1), half, {1})});
  return unit(net, net.concat({halves[0], y}), x.channels, 1);
}

Map head(Builder& net, const Map& x, int hidden) {
  const Map boxes = unit(net, unit(net, x, kBoxChannels, 3), kBoxChannels, 3);
  Map scores = x;
  for (int at = 0; at < 2; ++at)
    scores = unit(net, unit(net, scores, scores.channels, 3, 1, scores.channels), hidden, 1);
  return net.reshape(
      net.concat({net.conv(boxes, kBoxChannels, {1}), net.conv(scores, kClasses, {1})}),
      {1, kBoxChannels + kClasses, -1});
}

// Without the few steps on four numbers a box.
Map decoded(Builder& net, const Map& x) {
  const std::vector<Map> parts = net.split(x, {kBoxChannels, kClasses});
  Map bins = net.apply("Transpose<perm = [0, 2, 1, 3]>", {net.reshape(parts[0], {1, 4, 16, -1})});
  bins = {net.apply("Softmax<axis = 1>", {bins}).name, 16};
  return net.concat(
      {net.reshape(net.conv(bins, 1, {1}), {1, 4, -1}), net.apply("Sigmoid", {parts[1]})});
}

}  // namespace

Map yolo11(Builder& net, int width) {
  const int w = width;
  const Map p2 = stage(net, unit(net, unit(net, net.image(640), w, 3, 2), 2 * w, 3, 2), 4 * w, w);
  const Map p3 = stage(net, unit(net, p2, 4 * w, 3, 2), 8 * w, 2 * w);
  const Map p4 = stage(net, unit(net, p3, 8 * w, 3, 2), 8 * w, 4 * w, true);
  const Map p5 = attention(
      net, pyramid_pool(net, stage(net, unit(net, p4, 16 * w, 3, 2), 16 * w, 8 * w, true)));
  const Map middle = stage(net, net.concat({net.upsample(p5), p4}), 8 * w, 4 * w);
  const Map fine = stage(net, net.concat({net.upsample(middle), p3}), 4 * w, 2 * w);
  const Map medium = stage(net, net.concat({unit(net, fine, 4 * w, 3, 2), middle}), 8 * w, 4 * w);
  const Map coarse =
      stage(net, net.concat({unit(net, medium, 8 * w, 3, 2), p5}), 16 * w, 8 * w, true);
  const int hidden = std::max(4 * w, kClasses);
  return decoded(
      net, net.concat(
               {head(net, fine, hidden), head(net, medium, hidden), head(net, coarse, hidden)}, 2));
}

}  // namespace opfit
