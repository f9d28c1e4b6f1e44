# Turns a Clang build into one under AddressSanitizer and UndefinedBehaviorSanitizer, with the
# fuzzers. scripts/setup_sanitizers.sh passes this file as CMAKE_PROJECT_opfit_INCLUDE.
set(OPFIT_SANITIZED ON)
# Optimising would take longer than it saves. Assertions are on, the standard library's too.
set(CMAKE_BUILD_TYPE Sanitized)
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers} -fuse-ld=lld)

function(opfit_adapt_targets_to_sanitizers)
  # The program that loads the library has the sanitizers' runtime.
  target_link_options(opfit_library PRIVATE LINKER:-z,undefs)

  # What guides the fuzzers. Tracing comparisons would slow the operators' loops over elements.
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_compile_options(opfit_ops PRIVATE ${coverage})
  foreach(folder base model analysis query)
    target_compile_options(opfit_${folder} PRIVATE ${coverage},trace-cmp)
  endforeach()

  get_directory_property(suites DIRECTORY tests BUILDSYSTEM_TARGETS)
  list(FILTER suites INCLUDE REGEX "_tests$")
  add_custom_target(sanitized_tests DEPENDS ${suites} conformance_tests)
  list(TRANSFORM suites REPLACE "_tests$" "")
  set_tests_properties(${suites} DIRECTORY tests PROPERTIES LABELS sanitized)
  set_tests_properties(conformance DIRECTORY tests/conformance PROPERTIES LABELS sanitized)
endfunction()
cmake_language(DEFER CALL opfit_adapt_targets_to_sanitizers)
