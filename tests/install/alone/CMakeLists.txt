cmake_minimum_required(VERSION 3.25)
project(alone LANGUAGES CXX)

set(wanted aoi combat)
include(../get_fray.cmake)

foreach(module ${wanted})
  add_executable(${module} ${module}.cpp)
  target_link_libraries(${module} PRIVATE fray::${module})
endforeach()
