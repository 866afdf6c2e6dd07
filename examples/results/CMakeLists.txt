find_package(Threads REQUIRED)

ebb_add_program(ebb_results SOURCES main.cpp LINK ebb::sim ebb::io Threads::Threads)
set_target_properties(ebb_results PROPERTIES EXCLUDE_FROM_ALL ON)
