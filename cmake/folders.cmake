add_library(opfit_options INTERFACE)
# Contracting a*b+c would round differently from one CPU to the next.
target_compile_options(opfit_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 raises these for every moved std::variant, and for private types in a batch of files.
target_compile_options(opfit_options INTERFACE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-subobject-linkage>")

# Makes the folder at `path` the library opfit_<its last name>.
#
# The checkout is on no include path. Each library exports a directory that holds a link to its own folder
# alone, so an #include compiles only if it names a folder that the includer USES. PRECOMPILES names
# slow headers that most of the folder's files include.
#
# With PART_OF, the library is the FILES of that folder, whose own library then takes the rest.
function(opfit_folder path)
  cmake_path(GET path FILENAME name)
  cmake_parse_arguments(ARG "" "PART_OF" "USES;LINKS;PRECOMPILES;FILES" ${ARGN})
  if(NOT ARG_PART_OF)
    set(ARG_PART_OF ${path})
    set(ARG_FILES *.cpp)
  endif()
  set(folder ${PROJECT_SOURCE_DIR}/${ARG_PART_OF})
  set(exported ${PROJECT_BINARY_DIR}/folders/${ARG_PART_OF})
  cmake_path(GET ARG_PART_OF PARENT_PATH parent)
  file(MAKE_DIRECTORY ${exported}/${parent})
  file(CREATE_LINK ${folder} ${exported}/${ARG_PART_OF} SYMBOLIC)
  list(TRANSFORM ARG_FILES PREPEND ${folder}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FILES})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/node_modules/")
  get_property(taken DIRECTORY PROPERTY opfit_sources)
  list(REMOVE_ITEM sources ${taken})
  set_property(DIRECTORY APPEND PROPERTY opfit_sources ${sources})
  list(TRANSFORM ARG_USES PREPEND opfit_)

  add_library(opfit_${name} STATIC ${sources})
  target_include_directories(opfit_${name} PUBLIC ${exported})
  target_link_libraries(opfit_${name} PUBLIC ${ARG_USES} fmt::fmt PRIVATE opfit_options ${ARG_LINKS})
  if(ARG_PRECOMPILES)
    opfit_precompile_headers(opfit_${name} ${name} ${ARG_PRECOMPILES})
  elseif(NOT name STREQUAL "kernels")  # whose files each have their own instruction set
    opfit_precompile_headers(opfit_${name} folders)
  endif()
endfunction()

# Compiles the files in ARGN into a folder's library, behind the function `name` of `header`.
function(opfit_embed folder name header)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DNAME=${name} -DHEADER=${header} -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(opfit_${folder} PRIVATE ${name}.cpp)
  set_source_files_properties(${name}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
