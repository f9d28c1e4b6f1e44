#include "core/kernels/layers/memory.h"

#include <new>

namespace opfit::kernels {

std::shared_ptr<std::byte> allocate(std::size_t bytes) {
  static constexpr std::align_val_t kAlignment{kCacheLine};
  return {static_cast<std::byte*>(::operator new(bytes + kSlack, kAlignment)),
          [](std::byte* memory) { ::operator delete(memory, kAlignment); }};
}

}  // namespace opfit::kernels
