# Packs the installed tree, with all that a board needs, as opfit-aarch64.tar.gz.

# A static program runs on any distribution, however old its C library.
target_link_options(opfit PRIVATE -static)
set_target_properties(opfit PROPERTIES SKIP_BUILD_RPATH ON INSTALL_RPATH "")

# What the shared library needs beyond the C and C++ runtimes.
block()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgomp.so.1
    OUTPUT_VARIABLE gomp OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  foreach(link ${gomp} ${OPFIT_AARCH64_LIBRARIES}/libprotobuf.so.32 ${OPFIT_AARCH64_ZLIB}/libz.so.1)
    file(REAL_PATH ${link} file)
    cmake_path(GET link FILENAME name)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/opfit RENAME ${name})
  endforeach()
endblock()

set(staged ${PROJECT_BINARY_DIR}/opfit-aarch64)
add_custom_target(board_archive
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${staged}
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${staged} --strip
  COMMAND ${CMAKE_COMMAND} -E tar czf opfit-aarch64.tar.gz opfit-aarch64
  DEPENDS opfit opfit_library
  COMMENT "Packing ${staged}.tar.gz"
  VERBATIM)
