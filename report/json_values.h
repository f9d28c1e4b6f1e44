// What the JSON reports share.
#pragma once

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

inline Json node_index(const Assessment& assessment, LayerId id) {
  return id == kAbsent ? Json() : Json(assessment.layers.node(id).origin);
}

inline Json node_indices(const Assessment& assessment, const std::vector<LayerId>& members) {
  std::vector<std::size_t> nodes;
  nodes.reserve(members.size());
  for (const LayerId id : members) nodes.push_back(assessment.layers.node(id).origin);
  sort_unique(nodes);
  return nodes;
}

}  // namespace opfit
