# Strict warnings, and the same arithmetic on every compiler.
function(ebb_make_strict name)
  target_compile_options(${name} PRIVATE
    -ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
    -Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    $<$<BOOL:${EBB_WERROR}>:-Werror>
    # g++ 12 reports these inside std::string and std::optional at -O2 and above.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF)
endfunction()

# UNOPTIMISED is for a program that takes far longer to optimise than to run.
function(ebb_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNOPTIMISED" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  ebb_make_strict(${name})
  if(arg_UNOPTIMISED)
    target_compile_options(${name} PRIVATE -O0)
  endif()
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(ebb_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
