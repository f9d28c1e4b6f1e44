function(opfit_stop_for_lack_of what)
  message(FATAL_ERROR "opfit cannot find ${what}.\n"
    "Its build needs protoc 3.21, unearth, Node.js, nlohmann/json and Boost's headers. Its program "
    "also needs CLI11, and its tests doctest. Add the folder that holds them to CMAKE_PREFIX_PATH, "
    "or install them all from conda-forge:\n"
    "  make -C \"${PROJECT_SOURCE_DIR}\" setup\n"
    "  cmake \"-DCMAKE_PREFIX_PATH=${PROJECT_SOURCE_DIR}/.deps/env\" ...\n")
endfunction()

macro(opfit_find package)
  find_package(${package} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    opfit_stop_for_lack_of("a usable CMake package of ${package}")
  endif()
endmacro()

find_package(Threads REQUIRED)
opfit_find(nlohmann_json)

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

include(${CMAKE_CURRENT_LIST_DIR}/bundled/sources.cmake)
set(OPFIT_BUNDLED "" CACHE PATH
  "The folder bundled/ of another build for this architecture, whose libraries this one takes")
if(OPFIT_BUNDLED)
  include(${OPFIT_BUNDLED}/targets.cmake)
else()
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/bundled bundled)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/bundled/tflite.cmake)
get_target_property(OPFIT_ONNX_SOURCES bundled::onnx INTERFACE_INCLUDE_DIRECTORIES)
