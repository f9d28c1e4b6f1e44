# Packs the installed tree as opfit-x86_64.tar.gz or opfit-aarch64.tar.gz.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME opfit-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
include(CPack)

set(OPFIT_ARCHIVE ${PROJECT_BINARY_DIR}/opfit-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)
set(OPFIT_PACK ${CMAKE_CPACK_COMMAND} --config ${PROJECT_BINARY_DIR}/CPackConfig.cmake)

# CPack's own target, `package`, would build the tests first.
add_custom_target(archive COMMAND ${OPFIT_PACK} VERBATIM USES_TERMINAL)
add_dependencies(archive opfit_installed)
