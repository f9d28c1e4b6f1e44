#include "partition/json.h"

namespace opfit {
namespace {

// A model's names need not be valid UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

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
    out << std::exchange(separator, ",\n ") << dump(member.key()) << ": " << dump(member.value());
  }
}

void write_array_member(std::ostream& out, std::string_view key, std::size_t size,
                        const std::function<Json(std::size_t)>& element) {
  out << ",\n " << dump(key) << ": [";
  for (std::size_t index = 0; index < size; ++index) {
    out << (index == 0 ? "\n  " : ",\n  ") << dump(element(index));
  }
  out << "]";
}

}  // namespace opfit
