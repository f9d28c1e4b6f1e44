// Whether a tensor is what an input, or the result of a step or a piece, should be.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/type.h"

namespace opfit {

// An extent or a type that `expected` leaves open fits anything.
bool fits(const Tensor& tensor, const Type& expected);
bool shape_fits(const Shape& shape, const Type& expected);
// Throws, saying what the model takes, unless each tensor fits.
void require_inputs(const std::vector<NamedType>& expected, const std::vector<Tensor>& given);
// The size of each symbol of `types` that has the same one wherever it occurs in `tensors`.
std::map<std::string, std::int64_t> settled_symbols(const std::vector<Type>& types,
                                                    const std::vector<Tensor>& tensors);

// "float32[1, 3, 8, 8]", "a sequence of ..." or "nothing".
std::string type_text(const Tensor& tensor);
std::string type_text(const Type& type);
// "'x' float32[batch, 3], 'mask' bool[3]", or "nothing".
std::string listed(const std::vector<NamedType>& values);

}  // namespace opfit
