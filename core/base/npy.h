// NumPy's .npy files, each of which holds one array.
#pragma once

#include <ostream>
#include <string_view>

#include "core/base/tensor.h"

namespace opfit {

bool is_npy(std::string_view bytes);
// Whether NumPy has the type, under the name that name_of gives it.
bool is_numpy_type(DType type);

// Takes format versions 1 to 3, in either byte order, row-major or column-major. Throws, saying
// what the bytes are instead, on anything else.
Tensor parse_npy(std::string_view bytes);
// Throws unless NumPy has the tensor's type.
void write_npy(std::ostream& out, const Tensor& tensor);

}  // namespace opfit
