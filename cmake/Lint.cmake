file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_custom_target(headers_alone)

# Compiles each header whose path does or does not match `pattern` as a unit of its own.
function(ebb_check_alone name filter pattern library)
  list(FILTER headers ${filter} REGEX ${pattern})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT lint/${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(${name} PRIVATE ${PROJECT_BINARY_DIR}/lint/${header}.cpp)
  endforeach()
  target_link_libraries(${name} PRIVATE ${library})
  ebb_make_strict(${name})
  target_compile_options(${name} PRIVATE -g0 ${ARGN})
  # Only standard headers, so that a missing include of ours or of a dependency still shows.
  target_precompile_headers(${name} PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem>
                            <fstream> <functional> <future> <map> <memory> <ranges> <set> <string>
                            <unordered_map> <variant> <vector>)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
  add_dependencies(headers_alone ${name})
endfunction()

ebb_check_alone(headers_core EXCLUDE "^ebb/(sim|io|adapters)/" ebb::ebb -fno-exceptions -fno-rtti)
ebb_check_alone(headers_others INCLUDE "^ebb/(sim|io|adapters)/" ebb::adapters)

# Shows clang-tidy every header, even one that no program includes.
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT lint/headers.cpp CONTENT "${includes}")
add_library(headers_together OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/lint/headers.cpp)
target_link_libraries(headers_together PRIVATE ebb::adapters)
