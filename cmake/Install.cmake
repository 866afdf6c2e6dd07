include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/ebb)

# Each component is exported apart, so that a user of one never needs what a later one does.
function(ebb_export component)
  install(TARGETS ${ARGN} EXPORT ebb-${component}-targets)
  install(EXPORT ebb-${component}-targets NAMESPACE ebb:: DESTINATION ${package_dir})
endfunction()

ebb_export(core ebb_ebb ebb_sim)
foreach(component io adapters)
  if(TARGET ebb_${component})
    ebb_export(${component} ebb_${component})
  endif()
endforeach()

write_basic_package_version_file(ebb-config-version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/ebb-config.cmake cmake/Import.cmake
              ${PROJECT_BINARY_DIR}/ebb-config-version.cmake DESTINATION ${package_dir})
install(DIRECTORY include/ebb TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
