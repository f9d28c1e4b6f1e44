#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace opfit {

// A serialized model in which each large tensor has become external data at the empty location,
// with its offset in `model`. Parsing that touches no weight. Empty if `model` is malformed.
// Throws if it is seen to have too many nodes or nested bodies.
std::optional<std::string> without_weights(std::string_view model);

// What comes before the `length` bytes of a string or a message in the field of that number.
std::string field_header(int number, std::size_t length);

}  // namespace opfit
