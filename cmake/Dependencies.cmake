include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/Import.cmake)

# Uses the system's package if there is one, and otherwise fetches the pinned tag.
macro(ebb_find_or_fetch package target repository tag)
  if(NOT TARGET ${target})
    find_package(${package} QUIET GLOBAL)
  endif()
  if(NOT TARGET ${target})
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
                         GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${package})
    list(APPEND ebb_fetched ${package})
  endif()
endmacro()

ebb_find_or_fetch(fmt fmt::fmt-header-only fmtlib/fmt 9.1.0)

ebb_import(xxhash xxhash.h)
if(NOT TARGET ebb::xxhash)
  FetchContent_Declare(xxhash GIT_REPOSITORY https://github.com/Cyan4973/xxHash.git
                       GIT_TAG v0.8.1 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(xxhash)
  set(EBB_XXHASH_INCLUDE_DIR ${xxhash_SOURCE_DIR})
  ebb_import(xxhash xxhash.h)
  list(APPEND ebb_fetched xxHash)
endif()

if(EBB_WITH_IO OR EBB_WITH_ADAPTERS)
  ebb_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.11.2)
  ebb_find_or_fetch(tomlplusplus tomlplusplus::tomlplusplus marzer/tomlplusplus v3.3.0)
  find_package(ZLIB REQUIRED GLOBAL)
  find_package(ICU REQUIRED GLOBAL COMPONENTS uc)
  ebb_import(cctz cctz/time_zone.h cctz)
  ebb_import(csv csv.h csv)
  if(NOT TARGET ebb::cctz OR NOT TARGET ebb::csv)
    message(FATAL_ERROR "ebb::io needs cctz and libcsv. Install them, or build the core alone "
                        "with -DEBB_BUILD_PROGRAMS=OFF in a new build directory.")
  endif()
endif()

if(EBB_WITH_ADAPTERS)
  find_package(CURL REQUIRED GLOBAL)
  ebb_find_or_fetch(pugixml pugixml::pugixml zeux/pugixml v1.13)
endif()

if(EBB_INSTALL AND ebb_fetched)
  message(WARNING "ebb cannot be installed, since its users would not find: ${ebb_fetched}")
  set(EBB_INSTALL OFF)
endif()
