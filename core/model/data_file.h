#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace opfit {

// The file beside a model that holds its weights, as ONNX's external data. It refers to them where
// they lie, so write it while they do.
class DataFile {
 public:
  explicit DataFile(const std::string& model_name) : name_(model_name + ".data") {}

  const std::string& name() const { return name_; }
  bool empty() const { return weights_.empty(); }

  // Returns the offset that they will have.
  std::size_t append(std::string_view weights);
  void write(std::ostream& out) const;

 private:
  std::string name_;
  std::vector<std::string_view> weights_;
  std::size_t size_ = 0;
};

}  // namespace opfit
