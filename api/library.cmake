# The shared library, which programs link as opfit::opfit. It holds the program's own objects.
set(api ${CMAKE_CURRENT_LIST_DIR})
target_include_directories(opfit_api PUBLIC ${api}/include)
target_compile_definitions(opfit_api PRIVATE OPFIT_VERSION="${OPFIT_VERSION}")
add_library(opfit_library SHARED $<TARGET_OBJECTS:opfit_api>)
add_library(opfit::opfit ALIAS opfit_library)
set_target_properties(opfit_library PROPERTIES
  OUTPUT_NAME opfit EXPORT_NAME opfit SOVERSION 1 LINK_DEPENDS ${api}/exports.map)
target_compile_features(opfit_library INTERFACE cxx_std_17)
target_include_directories(opfit_library PUBLIC $<BUILD_INTERFACE:${api}/include>)
target_link_libraries(opfit_library PRIVATE opfit_api opfit_options)
target_link_options(opfit_library PRIVATE
  LINKER:--no-undefined LINKER:--as-needed "LINKER:--version-script=${api}/exports.map")
