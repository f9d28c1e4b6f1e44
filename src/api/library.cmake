# The shared library, which programs link as opfit::opfit, and the installed tree.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(api ${CMAKE_CURRENT_LIST_DIR})
file(GLOB sources CONFIGURE_DEPENDS ${api}/*.cpp)
add_library(opfit_library SHARED ${sources})
add_library(opfit::opfit ALIAS opfit_library)
set_target_properties(opfit_library PROPERTIES
  OUTPUT_NAME opfit EXPORT_NAME opfit SOVERSION 1 LINK_DEPENDS ${api}/exports.map)
target_compile_features(opfit_library INTERFACE cxx_std_17)
target_include_directories(opfit_library PUBLIC $<BUILD_INTERFACE:${api}/include>)
target_link_libraries(opfit_library PRIVATE opfit_partition opfit_options)
target_link_options(opfit_library PRIVATE
  LINKER:--no-undefined LINKER:--as-needed "LINKER:--version-script=${api}/exports.map")

# Dependencies get a folder of their own, where they cannot shadow the system's libraries.
set(private ${CMAKE_INSTALL_LIBDIR}/opfit)
file(RELATIVE_PATH private_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/opfit)
set_target_properties(opfit PROPERTIES INSTALL_RPATH $ORIGIN/${private_from_bin})
set_target_properties(opfit_library PROPERTIES INSTALL_RPATH $ORIGIN/opfit)

# CMake cannot trace the dependencies of another machine's files.
if(NOT CMAKE_CROSSCOMPILING)
  set(traced RUNTIME_DEPENDENCY_SET opfit_dependencies)
endif()
install(TARGETS opfit ${traced})
install(TARGETS opfit_library EXPORT opfit ${traced} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(traced)
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  install(${traced} POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/" DESTINATION ${private})
endif()
install(DIRECTORY ${api}/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/opfit)
install(EXPORT opfit NAMESPACE opfit:: FILE opfit-config.cmake DESTINATION ${package})
write_basic_package_version_file(opfit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/opfit-config-version.cmake DESTINATION ${package})
