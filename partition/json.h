// JSON as plans and reports write it: one line for each element of a long array, so that it can
// be streamed, searched and compared.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <string_view>

#include "core/model/type.h"

namespace opfit {

using Json = nlohmann::ordered_json;

// Its name, type and shape. A dimension is a number, a symbol or null.
Json tensor_json(const std::string& name, const Type& type);

// All of a non-empty object but its closing brace.
void write_open_object(std::ostream& out, const Json& members);
void write_array_member(std::ostream& out, std::string_view key, std::size_t size,
                        const std::function<Json(std::size_t)>& element);

}  // namespace opfit
