// The values of the expression language.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/analysis/layers.h"
#include "core/base/transformed.h"

namespace opfit::query {

// What a layer does not have, such as the scale of a float tensor. A check on it holds.
struct Absent {
  bool operator==(const Absent&) const = default;
};

// What cannot be known before the model runs. A check on it is not shown to hold.
struct Unknown {
  std::string symbol;
  bool operator==(const Unknown&) const = default;
};

struct LayerRef {
  LayerId id;
  bool operator==(const LayerRef&) const = default;
};

struct OperandRef {
  LayerId layer;
  std::size_t index;
  bool is_output;
  bool operator==(const OperandRef&) const = default;
};

struct Datum;
using List = std::vector<Datum>;

struct Datum {
  std::variant<Absent, Unknown, bool, double, std::string, List, LayerRef, OperandRef> value;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&value);
  }
  template <class T>
  bool is() const {
    return std::holds_alternative<T>(value);
  }
  bool operator==(const Datum&) const = default;
};

// What an expression yields, or each element of it if it yields a list.
enum class Kind : std::uint8_t { kAny, kNumber, kText, kTruth, kLayer, kOperand };

enum class Truth : std::uint8_t { kFalse, kUnknown, kTrue, kAbsent };

// A list is true if all its elements are.
Truth truth_of(const Datum& datum);
// The elements of a list at any depth, or the datum itself, without the absent ones.
List flattened(const Datum& datum);
Kind kind_of(const Datum& datum);

// For messages. Long lists are cut short.
std::string to_string(const Datum& datum);

template <class Number>
Datum number(Number value) {
  return {static_cast<double>(value)};
}

template <class Range>
Datum numbers(const Range& values) {
  return {transformed(values, [](auto value) { return number(value); })};
}

}  // namespace opfit::query
