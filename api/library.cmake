# The shared library, which programs link as opfit::opfit.
set(api ${CMAKE_CURRENT_LIST_DIR})
file(GLOB sources CONFIGURE_DEPENDS ${api}/*.cpp)
add_library(opfit_library SHARED ${sources})
add_library(opfit::opfit ALIAS opfit_library)
set_target_properties(opfit_library PROPERTIES
  OUTPUT_NAME opfit EXPORT_NAME opfit SOVERSION 1 LINK_DEPENDS ${api}/exports.map)
target_compile_features(opfit_library INTERFACE cxx_std_17)
target_include_directories(opfit_library PUBLIC $<BUILD_INTERFACE:${api}/include>)
target_link_libraries(opfit_library PRIVATE opfit_runner opfit_options)
target_link_options(opfit_library PRIVATE
  LINKER:--no-undefined LINKER:--as-needed "LINKER:--version-script=${api}/exports.map")
opfit_precompile_headers(opfit_library folders)
