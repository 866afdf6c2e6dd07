function(ebb_add_library name)
  add_library(ebb_${name} INTERFACE)
  add_library(ebb::${name} ALIAS ebb_${name})
  set_target_properties(ebb_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(ebb_${name} INTERFACE ${ARGN})
endfunction()

# Users have nothing to link. Our own programs link fmt, which saves seconds on every file.
if(PROJECT_IS_TOP_LEVEL)
  ebb_add_library(ebb $<BUILD_INTERFACE:fmt::fmt> $<INSTALL_INTERFACE:fmt::fmt-header-only>)
else()
  ebb_add_library(ebb fmt::fmt-header-only)
endif()
target_compile_features(ebb_ebb INTERFACE cxx_std_20)
target_include_directories(ebb_ebb INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ebb_ebb INTERFACE ebb::xxhash)

ebb_add_library(sim ebb::ebb)
if(EBB_WITH_IO OR EBB_WITH_ADAPTERS)
  ebb_add_library(io ebb::ebb nlohmann_json::nlohmann_json ZLIB::ZLIB ICU::uc ebb::cctz ebb::csv)
  # GitLab Runner reads TOML 1.1, which a prebuilt toml++ leaves out, so only its headers are used.
  # Its assertions are turned off, since a mistyped table header trips one.
  target_include_directories(ebb_io SYSTEM INTERFACE
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(ebb_io INTERFACE TOML_ENABLE_UNRELEASED_FEATURES=1
                                              "TOML_ASSERT=static_cast<void>")
endif()
if(EBB_WITH_ADAPTERS)
  ebb_add_library(adapters ebb::io CURL::libcurl pugixml::pugixml)
endif()
