if(NOT TARGET ebb)
  return()
endif()

find_package(Python3 3.10 REQUIRED)
function(ebb_add_report_test name)
  add_test(NAME report_${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(report_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped"
    ENVIRONMENT "EBB_COMMAND=$<TARGET_FILE:ebb>;EBB_SHARED_DIR=${EBB_SHARED_DIR}")
endfunction()

ebb_add_report_test(command)
ebb_add_report_test(page)
# Its replays would take minutes under a sanitiser, and reach no other code.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  ebb_add_report_test(fleet)
endif()
