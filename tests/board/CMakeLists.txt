# What `make test-aarch64` builds, and runs on each emulated core.
set(programs base_tests kernels_tests executor_tests api_tests)
add_custom_target(board_tests)
add_dependencies(board_tests opfit_installed ${programs})

# ARGN lists the kernel sets that the core can run, the best last.
function(opfit_test_on core)
  foreach(program IN LISTS programs)
    add_test(NAME ${core}/${program} COMMAND ${program})
  endforeach()
  add_test(NAME ${core}/samples
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/samples_test.sh
      ${PROJECT_SOURCE_DIR}/build/opfit ${OPFIT_ARCHIVE} ${ARGN})
  list(TRANSFORM programs PREPEND ${core}/ OUTPUT_VARIABLE tests)
  set_tests_properties(${tests} ${core}/samples PROPERTIES ENVIRONMENT QEMU_CPU=${core} LABELS board)
  set_tests_properties(${core}/samples PROPERTIES FIXTURES_REQUIRED archive)
endfunction()

opfit_test_on(cortex-a53 scalar neon)  # KV260
opfit_test_on(cortex-a72 scalar neon)  # Raspberry Pi 4
opfit_test_on(cortex-a76 scalar neon neondot)  # Raspberry Pi 5

add_test(NAME example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example_test.sh ${OPFIT_ARCHIVE})
set_tests_properties(example PROPERTIES
  ENVIRONMENT QEMU_CPU=cortex-a53 LABELS board FIXTURES_REQUIRED archive)
