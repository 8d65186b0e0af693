find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(fmt REQUIRED)

# It is loaded ahead of any sanitizer's runtime, so it takes none of the build's flags.
set(sync_log ${CMAKE_CURRENT_BINARY_DIR}/sync_log.so)
add_custom_command(OUTPUT ${sync_log}
                   COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -Wall -Wextra -shared -fPIC -o ${sync_log}
                           ${CMAKE_CURRENT_SOURCE_DIR}/sync_log.cpp
                   DEPENDS sync_log.cpp VERBATIM)
add_custom_target(sync_log DEPENDS ${sync_log})

add_executable(power_cuts main.cpp power_cut.cpp ../e2e/outside.cpp)
fray_flags(power_cuts)
fray_batch(power_cuts)
add_dependencies(power_cuts fray sync_log)
target_include_directories(power_cuts PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(power_cuts PRIVATE fray::proto fray::store fray::transport Boost::json fmt::fmt)
target_compile_definitions(power_cuts PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>" FRAY_SYNC_LOG="${sync_log}"
                                              FRAY_MARKET="${CMAKE_CURRENT_SOURCE_DIR}/game")

add_test(NAME durability.PowerCutsLoseNoAcknowledgedTrade COMMAND power_cuts --kills 6)
add_test(NAME durability.WithoutSyncingTheyDo COMMAND power_cuts --kills 4 --no-sync)
set_tests_properties(durability.WithoutSyncingTheyDo PROPERTIES PASS_REGULAR_EXPRESSION "(lost|unopened) [1-9]")
set_tests_properties(durability.PowerCutsLoseNoAcknowledgedTrade durability.WithoutSyncingTheyDo
                     PROPERTIES TIMEOUT 300 LABELS durability)
