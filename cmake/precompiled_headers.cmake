# Parsing the standard headers takes about two seconds in every file. Compiler caches skip files with
# precompiled headers by default, and Clang refuses those that were made with other flags.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(precompiles ${PROJECT_IS_TOP_LEVEL})
endif()
option(OPFIT_PRECOMPILE_HEADERS "Precompile the common headers" ${precompiles})
# For a file with flags of its own, GCC parses the headers instead.
set(CMAKE_PCH_WARN_INVALID OFF)

# The first target of a `group` precompiles the common headers and those in ARGN, for the whole
# group. A missing #include may then compile; `make lint TIDY_BATCHES=OFF` finds it.
function(opfit_precompile_headers target group)
  if(NOT OPFIT_PRECOMPILE_HEADERS)
    return()
  endif()
  get_property(owner GLOBAL PROPERTY opfit_header_owner_${group})
  if(owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  else()
    set_property(GLOBAL PROPERTY opfit_header_owner_${group} ${target})
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
      <ostream> <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>
      ${ARGN})
  endif()
endfunction()
