#include "partition/json.h"

namespace opfit {

std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json tensor_json(const std::string& name, const Type& type) {
  Json tensor = Json::object();
  tensor["name"] = name;
  tensor["type"] = type.element == DType::kUnknown ? Json() : Json(name_of(type.element));
  Json& shape = tensor["shape"];
  if (!type.dims) return tensor;
  shape = Json::array();
  for (const Dim& dim : *type.dims) {
    shape.push_back(dim.size ? Json(*dim.size) : dim.symbol.empty() ? Json() : Json(dim.symbol));
  }
  return tensor;
}

void write_open_object(std::ostream& out, const Json& members) {
  std::string_view separator = "{";
  for (const auto& member : members.items()) {
    out << std::exchange(separator, ",\n ") << json_text(member.key()) << ": "
        << json_text(member.value());
  }
}

}  // namespace opfit
