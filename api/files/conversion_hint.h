#pragma once

#include <string>

#include "core/model/type.h"

namespace opfit {

// What to do in NumPy with an array that does not fit `expected`. opfit converts nothing itself: a
// uint8 image cast to float32 would run, and give nonsense.
std::string conversion_hint(const Tensor& given, const Type& expected);

}  // namespace opfit
