# The installed tree. It finds its own files by relative paths, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Dependencies get a folder of their own, where they cannot shadow the system's libraries.
set(OPFIT_BUNDLED_DIR ${CMAKE_INSTALL_LIBDIR}/opfit)
set(OPFIT_LICENCES_DIR ${CMAKE_INSTALL_DOCDIR}/licences)

function(opfit_install_binaries)
  file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/opfit)
  set_target_properties(opfit PROPERTIES INSTALL_RPATH $ORIGIN/${from_bin})
  set_target_properties(opfit_library PROPERTIES INSTALL_RPATH $ORIGIN/opfit)

  # CMake cannot trace the dependencies of another machine's files.
  if(NOT CMAKE_CROSSCOMPILING)
    set(traced RUNTIME_DEPENDENCY_SET opfit_dependencies)
  endif()
  install(TARGETS opfit ${traced})
  install(TARGETS opfit_library EXPORT opfit ${traced}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  if(NOT traced)
    return()
  endif()
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  install(${traced} POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/" DESTINATION ${OPFIT_BUNDLED_DIR})
  # --strip passes over dependencies, and nine tenths of conda-forge's libstdc++ is for debuggers.
  string(CONFIGURE [[
    set(folder "@OPFIT_BUNDLED_DIR@")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    file(GLOB runtime "$ENV{DESTDIR}${folder}/libstdc++.so.*.*")
    if(CMAKE_INSTALL_DO_STRIP AND runtime)
      execute_process(COMMAND "@CMAKE_STRIP@" ${runtime} COMMAND_ERROR_IS_FATAL ANY)
    endif()]] strip_runtime @ONLY)
  install(CODE "${strip_runtime}")
endfunction()

function(opfit_install_cmake_package)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/opfit)
  install(EXPORT opfit NAMESPACE opfit:: FILE opfit-config.cmake DESTINATION ${package})
  write_basic_package_version_file(opfit-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/opfit-config-version.cmake DESTINATION ${package})
endfunction()

function(opfit_install_man_page)
  set(script ${PROJECT_SOURCE_DIR}/scripts/man_page.sh)
  set(template ${PROJECT_SOURCE_DIR}/docs/opfit.1.in)
  add_custom_command(
    OUTPUT opfit.1
    COMMAND ${script} ${template} opfit.1 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:opfit>
    DEPENDS opfit ${script} ${template}
    VERBATIM)
  add_custom_target(opfit_man_page DEPENDS opfit.1)
  install(FILES ${PROJECT_BINARY_DIR}/opfit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

opfit_install_binaries()
opfit_install_cmake_package()
opfit_install_man_page()
install(DIRECTORY api/include/ TYPE INCLUDE)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/opfit PATTERN README.md EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY licences/ DESTINATION ${OPFIT_LICENCES_DIR})
install(FILES ${OPFIT_PAGE_LICENCES} DESTINATION ${OPFIT_LICENCES_DIR})

add_custom_target(opfit_installed ALL)
add_dependencies(opfit_installed opfit opfit_library opfit_man_page)
