// Memory for kernels: aligned to a cache line, with kSlack bytes after its end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/kernels/sets/kernel_set.h"

namespace opfit::kernels {

// Not filled.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

// Copies share their elements.
template <class T>
class Array {
 public:
  Array() = default;
  // Zero-filled, with the slack.
  explicit Array(std::int64_t size) : memory_(allocate(size * sizeof(T))) {
    std::fill_n(memory_.get(), (size * sizeof(T)) + kSlack, std::byte{});
  }
  explicit Array(std::span<const T> elements) : Array(std::ssize(elements)) {
    std::ranges::copy(elements, data());
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  std::byte* bytes() const { return memory_.get(); }

 private:
  std::shared_ptr<std::byte> memory_;
};

// Working memory that grows to the largest request. Make it thread_local.
class Scratch {
 public:
  // The content is lost.
  template <class T = std::byte>
  T* get(std::int64_t size) {
    if (const std::size_t bytes = size * sizeof(T); bytes >= capacity_) {
      memory_ = Array<std::byte>(static_cast<std::int64_t>(bytes));
      capacity_ = bytes + 1;
    }
    return reinterpret_cast<T*>(memory_.bytes());
  }

 private:
  Array<std::byte> memory_;
  std::size_t capacity_ = 0;
};

constexpr std::int64_t ceiling(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit;
}

constexpr std::int64_t rounded_up(std::int64_t count, std::int64_t unit) {
  return ceiling(count, unit) * unit;
}

}  // namespace opfit::kernels
