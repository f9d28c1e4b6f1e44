find_package(Threads REQUIRED)

if(OPFIT_AARCH64_PREFIX)
  include(${CMAKE_CURRENT_LIST_DIR}/aarch64/dependencies.cmake)
  return()
endif()

find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX 1.21 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

# conda-forge's Boost headers have no CMake config, so find_package would take the system's.
find_path(OPFIT_BOOST_INCLUDE_DIR boost/graph/depth_first_search.hpp REQUIRED)
add_library(opfit_boost INTERFACE)
target_include_directories(opfit_boost SYSTEM INTERFACE ${OPFIT_BOOST_INCLUDE_DIR})

if(OPFIT_BUILD_TESTS)
  find_package(doctest CONFIG REQUIRED)
endif()
