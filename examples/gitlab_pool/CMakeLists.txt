ebb_add_library(gitlab_pool ebb::io)
target_include_directories(ebb_gitlab_pool INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
if(EBB_INSTALL)
  install(TARGETS ebb_gitlab_pool EXPORT ebb-io-targets)
  install(DIRECTORY include/ebb TYPE INCLUDE)
endif()

if(EBB_BUILD_PROGRAMS)
  ebb_add_program(gitlab_pool UNOPTIMISED SOURCES main.cpp LINK ebb::gitlab_pool ebb::sim)
endif()
if(EBB_BUILD_TESTS)
  add_test(NAME gitlab_pool COMMAND gitlab_pool ${CMAKE_CURRENT_SOURCE_DIR}/config.toml)
  set_tests_properties(gitlab_pool PROPERTIES PASS_REGULAR_EXPRESSION
                       "5 jobs ran on 7 machines, of which 2 are left")
endif()
