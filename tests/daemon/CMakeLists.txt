if(NOT TARGET ebbd)
  return()
endif()

find_package(Python3 3.10 REQUIRED)
foreach(name ebbd runner_programs)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT EBBD=$<TARGET_FILE:ebbd>)
endforeach()
