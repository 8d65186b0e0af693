find_package(fmt REQUIRED)

fray_test(world)

file(GLOB trial_sources CONFIGURE_DEPENDS trial/*.cpp)
add_executable(world_trial ${trial_sources} ../e2e/outside.cpp)
fray_flags(world_trial)
add_dependencies(world_trial fray)
target_include_directories(world_trial PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(world_trial PRIVATE fray::proto fray::store fray::transport fray_test_postgres fmt::fmt)
target_compile_definitions(world_trial PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>"
                                               FRAY_PILGRIMAGE="${CMAKE_CURRENT_SOURCE_DIR}/game")
set_target_properties(world_trial PROPERTIES UNITY_BUILD ON)

add_test(NAME world.ShardsThatAreKilledPausedAndCutOffLoseAndDoubleNothing
         COMMAND world_trial --bots 24 --handovers 250 --faults 4 --rest 400 --no-fsync)
set_tests_properties(world.ShardsThatAreKilledPausedAndCutOffLoseAndDoubleNothing
                     PROPERTIES TIMEOUT 300 LABELS world SKIP_RETURN_CODE 77)
