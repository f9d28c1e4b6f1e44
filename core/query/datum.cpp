#include "core/query/datum.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace opfit::query {
namespace {

constexpr std::size_t kMostShownElements = 6;

void flatten_into(const Datum& datum, List& out) {
  if (const List* list = datum.as<List>()) {
    for (const Datum& element : *list) flatten_into(element, out);
  } else if (!datum.is<Absent>()) {
    out.push_back(datum);
  }
}

std::string number_to_string(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  return is_whole ? fmt::format("{:.0f}", value + 0.0) : fmt::format("{:.7g}", value);
}

std::string list_to_string(const List& list) {
  std::string text;
  std::size_t shown = 0;
  for (const Datum& element : list) {
    if (element.is<Absent>()) continue;
    if (shown > 0) text += ", ";
    if (++shown > kMostShownElements) return fmt::format("[{}... {} in all]", text, list.size());
    text += to_string(element);
  }
  return "[" + text + "]";
}

}  // namespace

Truth truth_of(const Datum& datum) {
  if (const bool* flag = datum.as<bool>()) return *flag ? Truth::kTrue : Truth::kFalse;
  if (const auto* value = datum.as<double>()) return *value != 0 ? Truth::kTrue : Truth::kFalse;
  if (datum.is<Absent>()) return Truth::kAbsent;
  const List* list = datum.as<List>();
  if (list == nullptr) return Truth::kUnknown;
  Truth all = list->empty() ? Truth::kTrue : Truth::kAbsent;
  for (const Datum& element : *list) all = std::min(all, truth_of(element));
  return all;
}

List flattened(const Datum& datum) {
  List out;
  flatten_into(datum, out);
  return out;
}

Kind kind_of(const Datum& datum) {
  if (datum.is<double>()) return Kind::kNumber;
  if (datum.is<std::string>()) return Kind::kText;
  if (datum.is<bool>()) return Kind::kTruth;
  const List* list = datum.as<List>();
  return list != nullptr && !list->empty() ? kind_of(list->front()) : Kind::kAny;
}

std::string to_string(const Datum& datum) {
  if (const auto* value = datum.as<double>()) return number_to_string(*value);
  if (const auto* text = datum.as<std::string>()) return *text;
  if (const auto* flag = datum.as<bool>()) return *flag ? "true" : "false";
  if (const auto* list = datum.as<List>()) return list_to_string(*list);
  if (const auto* open = datum.as<Unknown>()) return open->symbol.empty() ? "?" : open->symbol;
  if (datum.is<Absent>()) return "absent";
  return datum.is<LayerRef>() ? "a layer" : "a tensor";
}

}  // namespace opfit::query
