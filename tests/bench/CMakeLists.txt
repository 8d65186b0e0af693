find_package(fmt REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

# Makes NAME.cpp a program, linked to the libraries that follow.
function(fray_bench name)
  add_executable(${name} ${name}.cpp)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN})
  fray_flags(${name})
endfunction()

add_executable(socket_floor socket_floor.cpp)
target_compile_features(socket_floor PRIVATE cxx_std_20)

fray_bench(headless fray::bots fray::session Boost::headers fmt::fmt)
fray_bench(chase fray::scene fmt::fmt)
add_custom_target(benchmarks DEPENDS fray socket_floor headless chase)

fray_bench(reload_pause fray::scene)
fray_bench(store_load fray::store fray_test_postgres fmt::fmt)

fray_bench(lua_heap fray::scene PkgConfig::Lua)
target_compile_definitions(lua_heap PRIVATE FRAY_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

fray_bench(flood fray::proto fray::transport Boost::json fmt::fmt)
target_sources(flood PRIVATE ../e2e/outside.cpp)
target_compile_definitions(flood PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>"
                                         FRAY_BENCH_GAME="${PROJECT_SOURCE_DIR}/examples/bench")
add_dependencies(flood fray)
