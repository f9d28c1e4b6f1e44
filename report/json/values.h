// What the JSON reports share.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "advice/assessment.h"
#include "core/base/sort_unique.h"
#include "partition/json.h"

namespace opfit {

inline constexpr int kReportSchema = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

inline Json or_null(DType type) { return type == DType::kUnknown ? Json() : Json(name_of(type)); }

inline Json whole_number(double value) {
  return value < 0x1p63 ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

// So that the last bits of a sum do not differ between machines. Null if empty.
inline Json to_six_digits(std::optional<double> value) {
  if (!value) return {};
  const std::string text = fmt::format("{:.6g}", *value);
  std::from_chars(text.data(), text.data() + text.size(), *value);
  return *value;
}

template <class Items, class ToJson>
void write_list_member(std::ostream& out, std::string_view key, const Items& items,
                       const ToJson& to_json) {
  write_array_member(out, key, items.size(), [&](std::size_t at) { return to_json(items[at]); });
}

inline Json node_index(const Assessment& assessment, LayerId id) {
  return id == kAbsent ? Json() : Json(assessment.layers.node(id).origin->index);
}

inline Json node_indices(const Assessment& assessment, const std::vector<LayerId>& members) {
  std::vector<std::size_t> nodes;
  nodes.reserve(members.size());
  for (const LayerId id : members) nodes.push_back(assessment.layers.node(id).origin->index);
  sort_unique(nodes);
  return nodes;
}

}  // namespace opfit
