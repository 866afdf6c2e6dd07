ebb_add_library(depot_metal ebb::ebb)
target_include_directories(ebb_depot_metal INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
if(EBB_INSTALL)
  install(TARGETS ebb_depot_metal EXPORT ebb-core-targets)
  install(DIRECTORY include/ebb TYPE INCLUDE)
endif()

if(EBB_BUILD_PROGRAMS)
  ebb_add_program(depot_metal UNOPTIMISED SOURCES main.cpp LINK ebb::depot_metal)
endif()
if(EBB_BUILD_TESTS)
  add_test(NAME depot_metal COMMAND depot_metal)
endif()
