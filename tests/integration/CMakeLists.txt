# Built and run only by ./run, since it needs Slurm and moto.
if(TARGET ebb::adapters)
  ebb_add_program(test_integration UNOPTIMISED SOURCES kit_test.cpp
                  LINK ebb_test_support ebb::adapters)
  set_target_properties(test_integration PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
