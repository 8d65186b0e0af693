cmake_minimum_required(VERSION 3.25)
project(server LANGUAGES CXX)

set(wanted logging scene shard)
include(../get_fray.cmake)

add_executable(embedding ${EXAMPLES}/embedding/main.cpp)
target_link_libraries(embedding PRIVATE fray::scene)

add_executable(quest ${EXAMPLES}/quest/main.cpp)
target_link_libraries(quest PRIVATE fray::logging fray::shard)
