#include "executor/fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/tflite/operators.h"
#include "core/model/type.h"

namespace opfit {

bool shape_fits(const Shape& shape, const Type& expected) {
  const auto is_allowed = [](std::int64_t extent, const Dim& dim) {
    return !dim.symbol.empty() || dim.size.value_or(extent) == extent;
  };
  return !expected.dims || std::ranges::equal(shape, *expected.dims, is_allowed);
}

bool fits(const Tensor& tensor, const Type& expected) {
  if (container_of(expected) == Container::kOptional) {
    return tensor.is_nothing() || fits(tensor, content_of(expected));
  }
  if (container_of(expected) == Container::kSequence) {
    const auto is_item = [item = content_of(expected)](const Tensor& x) { return fits(x, item); };
    return tensor.is_sequence() && std::ranges::all_of(tensor.items(), is_item);
  }
  if (expected.container == tflite::kResource) return tensor.type() == DType::kUint8;
  return expected.container.empty() &&
         (expected.element == DType::kUnknown || expected.element == tensor.type()) &&
         shape_fits(tensor.shape(), expected);
}

void require_inputs(const std::vector<NamedType>& expected, const std::vector<Tensor>& given) {
  const auto hint = [&] { return fmt::format("The model takes {}.", listed(expected)); };
  if (given.size() != expected.size()) {
    throw Error::refusal(fmt::format("the model takes {}, but got {}",
                                     counted(expected.size(), "input"), given.size()),
                         "", hint());
  }
  for (std::size_t index = 0; index < given.size(); ++index) {
    const auto& [name, type] = expected[index];
    if (fits(given[index], type)) continue;
    throw Error::refusal(fmt::format("input {} ('{}') is {}, but the model expects {}", index, name,
                                     type_text(given[index]), type_text(type)),
                         "", hint());
  }
}

std::map<std::string, std::int64_t> settled_symbols(const std::vector<Type>& types,
                                                    const std::vector<Tensor>& tensors) {
  std::map<std::string, std::int64_t> sizes;
  std::vector<std::string> unsettled{""};
  for (std::size_t index = 0; index < types.size(); ++index) {
    const Shape& shape = tensors[index].shape();
    if (!types[index].dims || !shape_fits(shape, types[index])) continue;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::string& symbol = (*types[index].dims)[axis].symbol;
      if (sizes.emplace(symbol, shape[axis]).first->second != shape[axis]) {
        unsettled.push_back(symbol);
      }
    }
  }
  for (const std::string& symbol : unsettled) sizes.erase(symbol);
  return sizes;
}

std::string type_text(const Tensor& tensor) {
  if (tensor.is_sequence()) {
    const std::span<const Tensor> items = tensor.items();
    return "a sequence of " + counted(items.size(), "tensor") +
           (items.empty() ? "" : fmt::format(" (the first {})", type_text(items.front())));
  }
  return tensor.is_nothing() ? "nothing" : to_string(Type::of(tensor.type(), tensor.shape()));
}

std::string type_text(const Type& type) {
  const Container kind = container_of(type);
  if (kind == Container::kSequence) return "a sequence of " + type_text(content_of(type));
  if (kind == Container::kOptional) return type_text(content_of(type)) + " or nothing";
  return to_string(type);
}

std::string listed(const std::vector<NamedType>& values) {
  std::string text;
  for (const auto& [name, type] : values) {
    text += fmt::format("{}'{}' {}", text.empty() ? "" : ", ", name, type_text(type));
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace opfit
