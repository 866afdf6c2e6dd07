ebb_find_or_fetch(benchmark benchmark::benchmark_main google/benchmark v1.7.1)
find_package(Boost 1.81 REQUIRED)
find_package(Threads REQUIRED)

# The files compile as one unit, so each keeps its helpers in a namespace of its own.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
ebb_add_program(ebb_bench SOURCES ${sources}
                LINK ebb::sim ebb::io benchmark::benchmark_main Boost::boost Threads::Threads)
set_target_properties(ebb_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
ebb_add_program(synthetic_trace SOURCES synthetic_trace.cpp LINK ebb::sim ebb::io)

# Debian does not package it, so this peer is timed only where it has been installed.
find_library(EBB_HDR_LIBRARY hdr_histogram)
find_path(EBB_HDR_INCLUDE_DIR hdr/hdr_histogram.h)
if(EBB_HDR_LIBRARY AND EBB_HDR_INCLUDE_DIR)
  target_link_libraries(ebb_bench PRIVATE ${EBB_HDR_LIBRARY})
  target_include_directories(ebb_bench SYSTEM PRIVATE ${EBB_HDR_INCLUDE_DIR})
  target_compile_definitions(ebb_bench PRIVATE EBB_WITH_HDR)
endif()
