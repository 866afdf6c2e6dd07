ebb_add_tests(compare LINK ebb::sim ebb::io)
# A search is dozens of replays.
target_compile_options(test_compare PRIVATE -O1)
if(TARGET ebb)
  add_dependencies(test_compare ebb)
  target_compile_definitions(test_compare PRIVATE EBB_COMMAND="$<TARGET_FILE:ebb>")
endif()
