include(FetchContent)

# Uses the system's package if there is one, and otherwise fetches the pinned tag.
macro(ebb_find_or_fetch package target repository tag)
  if(NOT TARGET ${target})
    find_package(${package} QUIET GLOBAL)
  endif()
  if(NOT TARGET ${target})
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
                         GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

ebb_find_or_fetch(fmt fmt::fmt-header-only fmtlib/fmt 9.1.0)

find_path(EBB_XXHASH_INCLUDE_DIR xxhash.h)
if(NOT EBB_XXHASH_INCLUDE_DIR)
  FetchContent_Declare(xxhash GIT_REPOSITORY https://github.com/Cyan4973/xxHash.git
                       GIT_TAG v0.8.1 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(xxhash)
  set(EBB_XXHASH_INCLUDE_DIR ${xxhash_SOURCE_DIR})
endif()

if(EBB_WITH_IO OR EBB_WITH_ADAPTERS)
  ebb_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.11.2)
  ebb_find_or_fetch(tomlplusplus tomlplusplus::tomlplusplus marzer/tomlplusplus v3.3.0)
  find_package(ZLIB REQUIRED GLOBAL)
  find_package(ICU REQUIRED GLOBAL COMPONENTS uc)
  # Neither ships a CMake package.
  find_library(EBB_CCTZ_LIBRARY cctz REQUIRED)
  find_library(EBB_CSV_LIBRARY csv REQUIRED)
endif()

if(EBB_WITH_ADAPTERS)
  find_package(CURL REQUIRED GLOBAL)
  ebb_find_or_fetch(pugixml pugixml::pugixml zeux/pugixml v1.13)
endif()
