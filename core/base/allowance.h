#pragma once

#include <cstddef>

namespace opfit {

// While an Allowance lives, the tensors that its thread makes may take so many bytes in all, freed
// or not. This bounds work whose size only shows as it is done.
//
// One that is made while another lives has no effect: the outer one covers both.
class Allowance {
 public:
  explicit Allowance(std::size_t bytes);
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;
  ~Allowance();

  // Throws if less is left. Amounts as small as a shape are free, so those never run out.
  static void spend(std::size_t bytes);

 private:
  std::size_t left_;
};

}  // namespace opfit
