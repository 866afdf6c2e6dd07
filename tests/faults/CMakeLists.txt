ebb_add_program(fault_seeds SOURCES seeds.cpp LINK ebb::sim)
target_compile_options(fault_seeds PRIVATE -O1)
add_test(NAME faults COMMAND fault_seeds 300)
