#include "core/base/cores.h"

#include "support/scratch.h"

namespace opfit {

TEST_CASE("a container's quota limits the usable cores, but never to none") {
  const Scratch scratch;
  const int all = usable_cores(scratch.path("absent"));
  CHECK(usable_cores(scratch.write("free", "max 100000\n")) == all);
  CHECK(usable_cores(scratch.write("ample", "900000000 100000\n")) == all);
  CHECK(usable_cores(scratch.write("half", "50000 100000\n")) == 1);
}

}  // namespace opfit
