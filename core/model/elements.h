// What every format's reader and writer share about a tensor's elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/base/error.h"
#include "core/base/tensor.h"

namespace opfit {

Error damaged(const std::string& what);

// Throws if no tensor can have the shape.
std::int64_t checked_count(const Shape& shape);

// Files pack elements that are narrower than a byte, the first in the lowest bits.
std::size_t packed_bytes(DType type, std::int64_t elements);
std::string packed(const Tensor& tensor);

}  // namespace opfit
