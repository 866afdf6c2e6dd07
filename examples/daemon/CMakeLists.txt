if(NOT TARGET ebb::adapters)
  return()
endif()

ebb_add_program(ebbd SOURCES daemon.cpp main.cpp settings.cpp LINK ebb::adapters)
target_compile_definitions(ebbd PRIVATE EBB_VERSION="${PROJECT_VERSION}")
# Reading a configuration takes no time, and optimising toml++ takes a lot.
set_source_files_properties(settings.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(EBB_INSTALL)
  install(TARGETS ebbd)
  install(PROGRAMS programs/github_runners.py programs/gitlab_runners.py
          DESTINATION ${CMAKE_INSTALL_DATADIR}/ebb)
  install(FILES programs/protocol.py ebbd.service DESTINATION ${CMAKE_INSTALL_DATADIR}/ebb)
endif()
