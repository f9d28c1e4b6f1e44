#include "api/files/conversion_hint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <optional>

#include "core/base/npy.h"
#include "executor/fit.h"

namespace opfit {
namespace {

// What follows "array" to mend the usual mistakes: no batch axis, or channels at the wrong end.
std::optional<std::string> rearrangement(Shape shape, const Type& expected) {
  std::string code;
  if (expected.dims && expected.dims->size() == shape.size() + 1) {
    code = "[None]";
    shape.insert(shape.begin(), 1);
  }
  if (shape_fits(shape, expected)) return code;
  if (shape.size() == 2 && shape_fits({shape[1], shape[0]}, expected)) return code + ".T";
  if (shape.size() < 3) return std::nullopt;
  for (const std::size_t new_second : {shape.size() - 1, std::size_t{2}}) {
    std::vector<std::size_t> axes(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::rotate(axes.begin() + 1, axes.begin() + new_second, axes.end());
    Shape moved;
    for (const std::size_t axis : axes) moved.push_back(shape[axis]);
    if (shape_fits(moved, expected)) {
      return fmt::format("{}.transpose({})", code, fmt::join(axes, ", "));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string conversion_hint(const Tensor& given, const Type& expected) {
  if (!expected.container.empty()) {
    return "Build it with onnx.numpy_helper.from_list or from_optional, and write its "
           "SerializeToString() to a .pb file.";
  }
  const DType type = expected.element == DType::kUnknown ? given.type() : expected.element;
  if (type != given.type() && !is_numpy_type(type)) {
    return fmt::format("NumPy has no {}: write a .pb file with onnx.save_tensor.", name_of(type));
  }
  std::optional<std::string> code = rearrangement(given.shape(), expected);
  if (!code) return "Check that the file is meant for this input, and resize or reshape it.";
  if (type == given.type()) return fmt::format("Try saving array{}.", *code);
  *code += fmt::format(".astype('{}')", name_of(type));
  const bool may_need_scaling = is_8_bit_integer(type) != is_8_bit_integer(given.type()) &&
                                is_float(type) != is_float(given.type());
  return fmt::format("Try saving array{}{}.", *code,
                     may_need_scaling ? ", with the values scaled as the model expects" : "");
}

}  // namespace opfit
