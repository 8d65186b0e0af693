cmake_minimum_required(VERSION 3.25)
project(fray VERSION 0.1.0 DESCRIPTION "An authoritative MMO combat server" LANGUAGES CXX)

option(FRAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRAY_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The flags of every target. Fused multiply-add stays off so that one seed gives one result in every build.
function(fray_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion -Wno-missing-field-initializers)
  # g++ 12 reports the unused alternatives of a moved std::variant, and which ones depends on what it inlines.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${FRAY_WERROR})
endfunction()

# Makes the current folder the library fray::NAME: public headers in include/, everything else in src/.
# A UNITY module is compiled a dozen files at a time, which reads their shared headers once and halves its build. No
# two of its files may then give one name to private things.
function(fray_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNITY" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(fray_${name} STATIC ${sources})
  add_library(fray::${name} ALIAS fray_${name})
  target_include_directories(fray_${name} PUBLIC include PRIVATE src)
  target_link_libraries(fray_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(fray_${name} PROPERTIES UNITY_BUILD ${arg_UNITY} UNITY_BUILD_BATCH_SIZE 12)
  fray_flags(fray_${name})
endfunction()

foreach(module checkpoint aoi combat proto proto/mapcodec net lua_ext anim
               server/disk server/map server/gltf server/map_import server/anim_import
               server/content server/scene server/recording server/replication server/store server/ticket server/session server/shard
               client/cpp client/link client/transport client/bots client/ts client/web
               server/sim server/workbench server/cli
               examples/embedding examples/quest)
  add_subdirectory(${module})
endforeach()

if(FRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
