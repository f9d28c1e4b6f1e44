find_package(Threads REQUIRED)

if(OPFIT_AARCH64_PREFIX)
  include(${CMAKE_CURRENT_LIST_DIR}/aarch64/dependencies.cmake)
  return()
endif()

function(opfit_stop_for_lack_of what)
  message(FATAL_ERROR "opfit cannot find ${what}.\n"
    "Its library needs onnx 1.21 or later, protobuf, fmt, nlohmann/json and Boost's headers. Its "
    "program also needs yaml-cpp and CLI11, and its tests doctest. Add the folder that holds them "
    "to CMAKE_PREFIX_PATH, or install them all from conda-forge:\n"
    "  make -C \"${PROJECT_SOURCE_DIR}\" setup\n"
    "  cmake \"-DCMAKE_PREFIX_PATH=${PROJECT_SOURCE_DIR}/.deps/env\" ...\n")
endfunction()

# Usage: opfit_find(PACKAGE [VERSION])
macro(opfit_find package)
  find_package(${ARGV} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    opfit_stop_for_lack_of("a usable CMake package of ${package}")
  endif()
endmacro()

opfit_find(Protobuf)
opfit_find(ONNX 1.21)
opfit_find(fmt)
opfit_find(nlohmann_json)
opfit_find(yaml-cpp)

# conda-forge's Boost headers have no CMake config, so find_package would take the system's.
find_path(OPFIT_BOOST_INCLUDE_DIR boost/hash2/xxhash.hpp)
if(NOT OPFIT_BOOST_INCLUDE_DIR)
  opfit_stop_for_lack_of("the headers of Boost 1.88 or later")
endif()
add_library(opfit_boost INTERFACE)
target_include_directories(opfit_boost SYSTEM INTERFACE ${OPFIT_BOOST_INCLUDE_DIR})

if(PROJECT_IS_TOP_LEVEL)
  opfit_find(CLI11)
  if(OPFIT_BUILD_TESTS)
    opfit_find(doctest)
  endif()
endif()
