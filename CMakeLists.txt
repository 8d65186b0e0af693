cmake_minimum_required(VERSION 3.25)
project(fray VERSION 0.1.0 DESCRIPTION "An authoritative MMO combat server" LANGUAGES CXX)

option(FRAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRAY_INSTALL "Make the rules that install and package fray" ${PROJECT_IS_TOP_LEVEL})
option(FRAY_WERROR "Treat warnings as errors" OFF)
option(FRAY_FUZZ "Build the libFuzzer programs, as the preset fuzz does" OFF)
set(FRAY_COMPONENTS "" CACHE STRING "Build only these libraries, such as aoi;combat, and those that they link")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/modules.cmake)

set(modules checkpoint prefetch aoi combat proto proto/mapcodec net lua_ext anim
            server/disk server/logging server/map server/gltf server/map_import server/anim_import server/content
            server/scene server/recording server/replication server/store server/ticket server/session
            server/shard server/agones client/cpp client/link client/transport client/bots
            server/sim server/workbench)

if(FRAY_COMPONENTS)
  fray_add_modules(NAMES ${FRAY_COMPONENTS} FOLDERS ${modules})
else()
  foreach(folder ${modules} client/ts client/web server/cli examples/embedding examples/quest)
    add_subdirectory(${folder})
  endforeach()
endif()

if(FRAY_INSTALL)
  include(cmake/install.cmake)
endif()

if(FRAY_TESTS AND NOT FRAY_COMPONENTS)
  enable_testing()
  add_subdirectory(tests)
endif()
