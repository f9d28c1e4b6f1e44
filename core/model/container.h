// Inside the Type of a value that is not a tensor.
#pragma once

#include <cstdint>

#include "core/model/type.h"

namespace opfit {

enum class Container : std::uint8_t {
  kNone,
  kSequence,
  kOptional,
  kOther,  // a map or a sparse tensor
};

Container container_of(const Type& type);
// The items of a sequence, or what an optional may hold. Any other type is its own content.
Type content_of(const Type& type);
Type sequence_of(const Type& item);

}  // namespace opfit
