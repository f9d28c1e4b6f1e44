// JSON as plans and reports write it: one line for each element of a long array, so that it can
// be streamed, searched and compared.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include "core/model/type.h"

namespace opfit {

using Json = nlohmann::ordered_json;

// On one line. A model's names need not be valid UTF-8.
std::string json_text(const Json& json);

// Its name, type and shape. A dimension is a number, a symbol or null.
Json tensor_json(const std::string& name, const Type& type);

// All of a non-empty object but its closing brace.
void write_open_object(std::ostream& out, const Json& members);

// A member to follow those: an array of what `to_json` gives for each of `items`.
template <class Items, class ToJson>
void write_array_member(std::ostream& out, std::string_view key, const Items& items,
                        const ToJson& to_json) {
  out << ",\n " << json_text(key) << ": [";
  std::string_view separator = "\n  ";
  for (const auto& item : items)
    out << std::exchange(separator, ",\n  ") << json_text(to_json(item));
  out << "]";
}

}  // namespace opfit
