#include "core/kernels/sets/kernel_set.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "core/base/error.h"

namespace opfit::kernels {
namespace {

TEST_CASE("OPFIT_ISA chooses a kernel set, and a wrong name gets the list") {
  for (const KernelSet* set : available_sets()) {
    setenv("OPFIT_ISA", set->name, 1);
    CHECK(&chosen_set() == set);
  }
  setenv("OPFIT_ISA", "mmx", 1);
  std::string hint;
  try {
    chosen_set();
  } catch (const Error& error) {
    hint = error.hint();
  }
  CHECK(hint.starts_with("Unset it, or choose one of: scalar"));
  unsetenv("OPFIT_ISA");
  CHECK(&chosen_set() == available_sets().back());
}

}  // namespace
}  // namespace opfit::kernels
