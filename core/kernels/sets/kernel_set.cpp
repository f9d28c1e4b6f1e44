#include "core/kernels/sets/kernel_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#ifdef __aarch64__
#include <sys/auxv.h>
#endif

#include <cstdlib>
#include <string_view>

#include "core/base/error.h"

namespace opfit::kernels {

std::vector<const KernelSet*> available_sets() {
  std::vector sets{&kScalarSet};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) sets.push_back(&kAvx2Set);
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back(&kAvx512VnniSet);
  }
#elif defined(__aarch64__)
  sets.push_back(&kNeonSet);
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) sets.push_back(&kNeonDotSet);
#endif
  return sets;
}

const KernelSet& chosen_set() {
  const std::vector<const KernelSet*> sets = available_sets();
  const char* wanted = std::getenv("OPFIT_ISA");
  if (wanted == nullptr || *wanted == '\0') return *sets.back();
  std::vector<std::string_view> names;
  for (const KernelSet* set : sets) {
    if (names.emplace_back(set->name) == wanted) return *set;
  }
  throw Error(
      fmt::format("OPFIT_ISA is '{}', which is no kernel set that this CPU can run", wanted), "",
      fmt::format("Unset it, or choose one of: {}.", fmt::join(names, ", ")));
}

}  // namespace opfit::kernels
