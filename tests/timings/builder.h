// Writes a network's layers as ONNX text, with constants for weights.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opfit {

enum class Numbers : std::uint8_t { kFloat32, kFloat16, kInt8 };

class Builder {
 public:
  // A tensor, and its extent on the axis that weights are applied along.
  struct Map {
    std::string name;
    int channels = 0;
  };

  struct Window {
    int height = 1;
    int width = height;
    int stride = 1;
    bool is_padded = true;
  };

  explicit Builder(Numbers numbers) : numbers_(numbers) {}

  Map image(int side);
  Map input(std::string_view type, std::string_view dims, int channels);
  std::string finish(const std::vector<Map>& outputs) const;

  // `op` may carry attributes, as in "Softmax<axis = 1>". The result has the first input's
  // channels.
  Map apply(std::string_view op, const std::vector<Map>& inputs);
  Map constant(const std::vector<int>& dims);
  Map integers(const std::vector<int>& values);

  Map conv(const Map& x, int channels, Window window, int groups = 1);
  Map relu(const Map& x);
  Map silu(const Map& x);
  Map pool(std::string_view op, const Map& x, Window window);
  Map concat(const std::vector<Map>& parts, int axis = 1);
  std::vector<Map> split(const Map& x, const std::vector<int>& sizes, int axis = 1);
  Map upsample(const Map& x);
  Map reshape(const Map& x, const std::vector<int>& dims);
  Map dense(const Map& x, int channels);
  Map classifier(const Map& x, int classes = 1000);

 private:
  Map node(std::string_view op, const std::vector<Map>& inputs);
  Map quantized(const Map& x);
  std::string_view float_type() const;

  Numbers numbers_;
  std::string inputs_;
  std::string nodes_;
  int names_ = 0;
};

}  // namespace opfit
