find_package(Threads REQUIRED)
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
