# The targets of ../dependencies.cmake, from what scripts/setup_aarch64.sh has gathered.
set(OPFIT_AARCH64_LIBRARIES ${OPFIT_AARCH64_PREFIX}/usr/lib/aarch64-linux-gnu)
set(OPFIT_AARCH64_ZLIB ${OPFIT_AARCH64_PREFIX}/lib/aarch64-linux-gnu)

include_directories(SYSTEM ${OPFIT_AARCH64_PREFIX}/usr/include)
link_directories(${OPFIT_AARCH64_LIBRARIES} ${OPFIT_AARCH64_ZLIB})
# Unlike DT_RUNPATH, DT_RPATH also leads a library to its own dependencies.
add_link_options(LINKER:--disable-new-dtags LINKER:--gc-sections)
# The second silences notes on calling conventions that changed in GCC 10.
add_compile_options(-ffunction-sections -Wno-psabi)

foreach(name opfit_boost CLI11::CLI11 doctest::doctest nlohmann_json::nlohmann_json)
  add_library(${name} INTERFACE IMPORTED)
endforeach()

# By name and not by path, so that a static link takes the archive. Debian's archives are not
# position-independent, so the shared library cannot.
add_library(protobuf::libprotobuf INTERFACE IMPORTED)
target_link_libraries(protobuf::libprotobuf INTERFACE protobuf)
add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)

add_library(aarch64_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp)
add_library(fmt::fmt ALIAS aarch64_fmt)

include(${CMAKE_CURRENT_LIST_DIR}/onnx.cmake)
