#pragma once

#include <cstdint>
#include <string_view>

#include "core/model/graph.h"
#include "core/model/shared_bytes.h"
#include "core/model/tflite/schema.h"

namespace opfit::tflite {

// A verified file. The verifier checks only its encoding, so no index or size in it is trusted.
struct OpenFile {
  SharedBytes whole;
  const fb::Model& model;
  CopyBudget budget;

  // These throw unless the file has such bytes.
  std::string_view buffer(std::int64_t index) const;
  // `inside` the FlatBuffer, or else after it.
  std::string_view bytes(const flatbuffers::Vector<std::uint8_t>* inside, std::uint64_t offset,
                         std::uint64_t size) const;
};

// A list may be missing, and is then empty.
template <class T>
std::size_t length(const flatbuffers::Vector<T>* list) {
  return list == nullptr ? 0 : list->size();
}

[[noreturn]] void throw_past_the_end(std::string_view noun, std::int64_t index, std::size_t count);

template <class T>
const T& entry(const flatbuffers::Vector<flatbuffers::Offset<T>>* list, std::int64_t index,
               std::string_view noun) {
  if (index < 0 || std::cmp_greater_equal(index, length(list)))
    throw_past_the_end(noun, index, length(list));
  return *list->Get(index);
}

// With the name that the file gives it, if any.
Value read_tensor(OpenFile& file, const fb::SubGraph& graph, std::int64_t index);

}  // namespace opfit::tflite
