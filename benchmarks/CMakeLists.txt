ebb_find_or_fetch(benchmark benchmark::benchmark_main google/benchmark v1.7.1)

# The files compile as one unit, so each keeps its helpers in a namespace of its own.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
ebb_add_program(ebb_bench SOURCES ${sources} LINK ebb::sim ebb::io benchmark::benchmark_main)
set_target_properties(ebb_bench PROPERTIES UNITY_BUILD ON)
