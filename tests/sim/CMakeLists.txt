ebb_add_tests(sim LINK ebb::sim ebb::io)
# These replay days of work.
target_compile_options(test_sim PRIVATE -O1)
if(TARGET ebb)
  add_dependencies(test_sim ebb)
  target_compile_definitions(test_sim PRIVATE EBB_COMMAND="$<TARGET_FILE:ebb>")
endif()
