#include "timings/networks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

namespace opfit {
namespace {

using Map = Builder::Map;

Map resnet(Builder& net, const std::array<int, 4>& blocks, bool has_bottlenecks) {
  Map x = net.pool("MaxPool", net.relu(net.conv(net.image(224), 64, {7, 7, 2})), {3, 3, 2});
  for (int stage = 0; stage < 4; ++stage) {
    const int width = 64 << stage;
    for (int block = 0; block < blocks[stage]; ++block) {
      const int stride = stage > 0 && block == 0 ? 2 : 1;
      Map y = has_bottlenecks ? net.relu(net.conv(x, width, {1})) : x;
      y = net.relu(net.conv(y, width, {3, 3, stride}));
      y = has_bottlenecks ? net.conv(y, 4 * width, {1}) : net.conv(y, width, {3});
      if (x.channels != y.channels) x = net.conv(x, y.channels, {1, 1, stride});
      x = net.relu(net.apply("Add", {x, y}));
    }
  }
  return net.classifier(x);
}

Map vgg(Builder& net, int late_convs) {
  Map x = net.image(224);
  for (const int width : {64, 128, 256, 512, 512}) {
    for (int at = 0; at < (width < 256 ? 2 : late_convs); ++at)
      x = net.relu(net.conv(x, width, {3}));
    x = net.pool("MaxPool", x, {2, 2, 2, false});
  }
  x = {net.apply("Flatten", {x}).name, 512 * 7 * 7};
  return net.dense(net.relu(net.dense(net.relu(net.dense(x, 4096)), 4096)), 1000);
}

int scaled(int channels, double width) {
  return 8 * static_cast<int>(std::lround(channels * width / 8));
}

Map mobilenet_v1(Builder& net, double width, int side) {
  Map x = net.relu(net.conv(net.image(side), scaled(32, width), {3, 3, 2}));
  for (const int full : {64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 512, 1024, 1024}) {
    const int channels = scaled(full, width);
    const int stride = full > 64 && channels != x.channels ? 2 : 1;
    x = net.relu(net.conv(x, x.channels, {3, 3, stride}, x.channels));
    x = net.relu(net.conv(x, channels, {1}));
  }
  return net.classifier(x);
}

Map mobilenet_v2(Builder& net, double width) {
  Map x = net.relu(net.conv(net.image(224), scaled(32, width), {3, 3, 2}));
  const auto stages = std::to_array<std::array<int, 3>>(
      {{16, 1, 1}, {24, 2, 2}, {32, 3, 2}, {64, 4, 2}, {96, 3, 1}, {160, 3, 2}, {320, 1, 1}});
  for (const auto [channels, blocks, stride] : stages) {
    for (int block = 0; block < blocks; ++block) {
      Map y = channels == 16 ? x : net.relu(net.conv(x, 6 * x.channels, {1}));
      y = net.relu(net.conv(y, y.channels, {3, 3, block == 0 ? stride : 1}, y.channels));
      y = net.conv(y, scaled(channels, width), {1});
      x = block > 0 ? net.apply("Add", {x, y}) : y;
    }
  }
  return net.classifier(net.relu(net.conv(x, scaled(1280, width), {1})));
}

Map squeezenet(Builder& net) {
  Map x = net.relu(net.conv(net.image(224), 64, {3, 3, 2, false}));
  for (const int width : {16, 16, 32, 32, 48, 48, 64, 64}) {
    if (width < 64 && x.channels != 8 * width) x = net.pool("MaxPool", x, {3, 3, 2, false});
    x = net.relu(net.conv(x, width, {1}));
    x = net.concat({net.relu(net.conv(x, 4 * width, {1})), net.relu(net.conv(x, 4 * width, {3}))});
  }
  return net.apply("GlobalAveragePool", {net.relu(net.conv(x, 1000, {1}))});
}

Map bert(Builder& net, int blocks, int width) {
  constexpr int kTokens = 128;
  const auto linear = [&](const Map& x, int channels) {
    return net.apply("Add", {net.dense(x, channels), net.constant({channels})});
  };
  const auto normed = [&](const Map& x, const Map& y) {
    return net.apply("LayerNormalization",
                     {net.apply("Add", {x, y}), net.constant({width}), net.constant({width})});
  };
  const auto heads = [&](const Map& x, const char* transpose) {
    return net.apply(transpose, {net.reshape(linear(x, width), {1, kTokens, -1, 64})});
  };
  const char* by_head = "Transpose<perm = [0, 2, 1, 3]>";
  const Map words =
      net.apply("Gather", {net.constant({30522, width}), net.input("int64", "1,128", 0)});
  Map x = normed({words.name, width}, net.constant({kTokens, width}));
  for (int block = 0; block < blocks; ++block) {
    Map scores =
        net.apply("MatMul", {heads(x, by_head), heads(x, "Transpose<perm = [0, 2, 3, 1]>")});
    scores = net.apply("Softmax", {net.apply("Div", {scores, net.constant({1})})});
    const Map mixed = net.apply(by_head, {net.apply("MatMul", {scores, heads(x, by_head)})});
    x = normed(x, linear(net.reshape(mixed, {1, kTokens, width}), width));
    const Map wide = linear(x, 4 * width);
    const Map gate = net.apply("Erf", {net.apply("Div", {wide, net.constant({1})})});
    const Map gelu = net.apply("Mul", {wide, net.apply("Add", {gate, net.constant({1})})});
    x = normed(x, linear(net.apply("Mul", {gelu, net.constant({1})}), width));
  }
  return x;
}

}  // namespace

std::string network_text(const std::string& name, Numbers numbers) {
  Builder net(numbers);
  const std::map<std::string, std::function<Map()>> networks{
      {"ResNet-18", [&] { return resnet(net, {2, 2, 2, 2}, false); }},
      {"ResNet-50", [&] { return resnet(net, {3, 4, 6, 3}, true); }},
      {"ResNet-152", [&] { return resnet(net, {3, 8, 36, 3}, true); }},
      {"VGG-16", [&] { return vgg(net, 3); }},
      {"VGG-19", [&] { return vgg(net, 4); }},
      {"MobileNet v1", [&] { return mobilenet_v1(net, 1, 224); }},
      {"MobileNet v1 0.5, 160", [&] { return mobilenet_v1(net, 0.5, 160); }},
      {"MobileNet v1 0.25, 128", [&] { return mobilenet_v1(net, 0.25, 128); }},
      {"MobileNet v2", [&] { return mobilenet_v2(net, 1); }},
      {"MobileNet v2 1.4", [&] { return mobilenet_v2(net, 1.4); }},
      {"SqueezeNet 1.1", [&] { return squeezenet(net); }},
      {"Inception v1", [&] { return inception_v1(net); }},
      {"Inception v3", [&] { return inception_v3(net); }},
      {"YOLO11n", [&] { return yolo11(net, 16); }},
      {"YOLO11s", [&] { return yolo11(net, 32); }},
      {"BERT-base", [&] { return bert(net, 12, 768); }},
      {"BERT-large", [&] { return bert(net, 24, 1024); }}};
  return net.finish({networks.at(name)()});
}

}  // namespace opfit
