#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/kernels/layers/images.h"
#include "core/kernels/layers/machine.h"

namespace opfit::kernels {

// The same numbers with every standard library.
class RandomData {
 public:
  explicit RandomData(unsigned seed) : engine_(seed) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(engine_() % (most - least + 1));
  }
  std::int64_t one_of(const std::vector<std::int64_t>& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }
  float real(float least, float most) {
    return least + ((most - least) * static_cast<float>(between(0, 1 << 20)) / (1 << 20));
  }
  Element byte_element() { return between(0, 1) == 0 ? Element::kInt8 : Element::kUint8; }
  std::int32_t zero_point(Element element) {
    if (element == Element::kFloat) return 0;
    return one_of({0, 128, 255, between(0, 255)}) - (element == Element::kInt8 ? 128 : 0);
  }
  ByteFormat format(Element element) {
    const int lowest = element == Element::kInt8 ? -128 : 0;
    return {
        .is_signed = element == Element::kInt8,
        .scale = between(0, 1) == 0 ? 0.125F : real(0.01F, 0.2F),
        .zero_point = zero_point(element),
        .lowest = lowest,
        .highest = lowest + 255,
        .rounding = between(0, 1) == 0 ? Rounding::kBeforeZeroPoint : Rounding::kAfterZeroPoint};
  }

  // Bytes over their whole range, or floats between -1 and 1.
  Array<std::byte> elements(Element element, std::int64_t count) {
    Array<std::byte> array(element == Element::kFloat ? 4 * count : count);
    std::byte* data = array.bytes();
    for (std::int64_t index = 0; index < count; ++index) {
      if (element == Element::kFloat) {
        reinterpret_cast<float*>(data)[index] = real(-1, 1);
      } else {
        data[index] = static_cast<std::byte>(engine_());
      }
    }
    return array;
  }

 private:
  std::mt19937 engine_;
};

inline float value_at(const std::byte* data, Element element, std::int64_t index) {
  if (element == Element::kFloat) return reinterpret_cast<const float*>(data)[index];
  return element == Element::kInt8 ? static_cast<std::int8_t>(data[index])
                                   : static_cast<std::uint8_t>(data[index]);
}

// What `compute` writes to `count` elements. Checks that each kernel set and thread count gives
// the same bits, and that none writes past the end.
template <class T, class Compute>
std::vector<T> on_every_machine(std::int64_t count, Compute compute) {
  constexpr char kUntouched = 'U';
  std::string first;
  for (const KernelSet* set : available_sets()) {
    for (const int threads : {1, 3}) {
      INFO(std::string(set->name), " on ", threads, " threads");
      std::string bytes((count * sizeof(T)) + kSlack, kUntouched);
      compute(Machine{set, threads}, reinterpret_cast<std::byte*>(bytes.data()));
      if (first.empty()) first = bytes;
      CHECK((bytes == first));
    }
  }
  CHECK(first.ends_with(std::string(kSlack, kUntouched)));
  const auto* elements = reinterpret_cast<const T*>(first.data());
  return {elements, elements + count};
}

}  // namespace opfit::kernels
