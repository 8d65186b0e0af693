add_executable(socket_floor socket_floor.cpp)
target_compile_features(socket_floor PRIVATE cxx_std_20)
set_target_properties(socket_floor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(lua_heap lua_heap.cpp)
target_link_libraries(lua_heap PRIVATE fray::scene PkgConfig::Lua)
target_compile_definitions(lua_heap PRIVATE FRAY_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
fray_flags(lua_heap)
set_target_properties(lua_heap PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
