ebb_find_or_fetch(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.1.2)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
ebb_add_program(ebb SOURCES ${sources} LINK ebb::sim ebb::io CLI11::CLI11 Threads::Threads)
target_compile_definitions(ebb PRIVATE EBB_VERSION="${PROJECT_VERSION}")
include(report/page.cmake)
ebb_embed_report_page(ebb)
# Parsing a command line takes no time, and optimising CLI11 takes a lot.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(EBB_INSTALL)
  install(TARGETS ebb)
endif()
