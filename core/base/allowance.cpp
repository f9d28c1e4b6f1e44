#include "core/base/allowance.h"

#include "core/base/error.h"

namespace opfit {
namespace {

constexpr std::size_t kFreeBytes = 1024;

thread_local Allowance* outermost_allowance = nullptr;

}  // namespace

Allowance::Allowance(std::size_t bytes) : left_(bytes) {
  if (outermost_allowance == nullptr) outermost_allowance = this;
}

Allowance::~Allowance() {
  if (outermost_allowance == this) outermost_allowance = nullptr;
}

void Allowance::spend(std::size_t bytes) {
  if (outermost_allowance == nullptr || bytes <= kFreeBytes) return;
  if (bytes > outermost_allowance->left_)
    throw Error::refusal("it is too large to compute ahead of a run");
  outermost_allowance->left_ -= bytes;
}

}  // namespace opfit
