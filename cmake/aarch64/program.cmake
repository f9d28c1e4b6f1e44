# How the program and the library for a board differ from native ones.

# These only judge and report, and a board seldom does. Optimising them less shortens the build.
foreach(folder targets inspector partition advice gate report cli)
  target_compile_options(opfit_${folder} PRIVATE -O1)
endforeach()

# A static program runs on any distribution, however old its C library.
target_link_options(opfit PRIVATE -static)
set_target_properties(opfit PROPERTIES SKIP_BUILD_RPATH ON INSTALL_RPATH "")
install(FILES /usr/share/doc/libc6-dev-arm64-cross/copyright
  DESTINATION ${OPFIT_LICENCES_DIR} RENAME glibc.txt)
install(FILES /usr/share/common-licenses/LGPL-2.1
  DESTINATION ${OPFIT_LICENCES_DIR} RENAME lgpl-2.1.txt)

# What the shared library needs beyond the C library.
block()
  set(links ${OPFIT_AARCH64_LIBRARIES}/libprotobuf.so.32 ${OPFIT_AARCH64_ZLIB}/libz.so.1)
  foreach(name libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
      OUTPUT_VARIABLE link OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND links ${link})
  endforeach()
  foreach(link IN LISTS links)
    file(REAL_PATH ${link} file)
    cmake_path(GET link FILENAME name)
    install(FILES ${file} DESTINATION ${OPFIT_BUNDLED_DIR} RENAME ${name})
  endforeach()
endblock()
