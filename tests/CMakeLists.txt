ebb_find_or_fetch(Catch2 Catch2::Catch2 catchorg/Catch2 v2.13.10)
ebb_find_or_fetch(rapidcheck rapidcheck emil-e/rapidcheck ff6af6fc683159deb51c543b065eba14dfcf329b)
find_package(Threads REQUIRED)

set(EBB_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Real traces and samples; the tests that need them say so and skip if they are missing")

add_library(ebb_test_support STATIC support/main.cpp)
target_link_libraries(ebb_test_support PUBLIC Catch2::Catch2 rapidcheck Threads::Threads)
target_include_directories(ebb_test_support PUBLIC .)
target_compile_features(ebb_test_support PUBLIC cxx_std_20)
target_compile_definitions(ebb_test_support PUBLIC CATCH_CONFIG_FAST_COMPILE
                                                   EBB_SHARED_DIR="${EBB_SHARED_DIR}"
                                                   EBB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(ebb_test_support PRIVATE -O0)

# Builds the *_test.cpp files of the given folders, or of the calling one, as test_<name>.
# They compile as one unit, so each file keeps its helpers in a namespace of its own.
function(ebb_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK")
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS .)
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  ebb_add_program(test_${name} UNOPTIMISED SOURCES ${sources} LINK ebb_test_support ${arg_LINK})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)
  if(TARGET ebb)
    target_compile_definitions(test_${name} PRIVATE EBB_COMMAND="$<TARGET_FILE:ebb>")
  endif()
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# There are few programs, since most of the time to compile one goes on the library.
ebb_add_tests(parts FOLDERS model predict size place drain supply autoscaler LINK ebb::ebb)
if(TARGET ebb::io)
  ebb_add_tests(sim FOLDERS control sim compare LINK ebb::sim ebb::io)
  # These replay days of work.
  target_compile_options(test_sim PRIVATE -O1)
  if(TARGET ebb::adapters)
    ebb_add_tests(io FOLDERS trace operate gitlab report adapters LINK ebb::adapters)
  else()
    ebb_add_tests(io FOLDERS trace operate gitlab report LINK ebb::io)
  endif()
endif()

add_test(NAME wrong_policies COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
         -I${PROJECT_SOURCE_DIR}/include -idirafter ${EBB_XXHASH_INCLUDE_DIR}
         ${CMAKE_CURRENT_SOURCE_DIR}/autoscaler/wrong_policies.cpp)
set_tests_properties(wrong_policies PROPERTIES PASS_REGULAR_EXPRESSION
  "sizer[.]size.*placer[.]choose.*drainer[.]rank.*supplier[.]supply.*estimator[.]record")

ebb_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR})
