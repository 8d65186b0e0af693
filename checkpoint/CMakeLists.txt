# Only fray's own sources include these headers, so neither they nor Boost's reach the installed package.
add_library(fray_checkpoint INTERFACE)
target_include_directories(fray_checkpoint INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
fray_export(checkpoint)

find_package(Boost 1.81 QUIET)
if(Boost_FOUND)
  target_link_libraries(fray_checkpoint INTERFACE $<BUILD_INTERFACE:Boost::headers>)
  return()
endif()

# So that aoi and combat build with a compiler alone, the one function that they use of Boost is written out.
message(STATUS "Boost 1.81 was not found, so fray's checkpoints use a stand-in for Boost.PFR")
set(fields f1)
set(cases "")
foreach(count RANGE 1 64)
  string(PREPEND cases "if constexpr (kTakes<T, ${count}>) {\n"
                       "    auto& [${fields}] = value;\n    return std::tie(${fields});\n  } else ")
  math(EXPR next "${count} + 1")
  string(APPEND fields ", f${next}")
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/cmake/structure_tie.hpp.in stand_in/boost/pfr/core.hpp @ONLY)
target_include_directories(fray_checkpoint SYSTEM INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/stand_in>)
