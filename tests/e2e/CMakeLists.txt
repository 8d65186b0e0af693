find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

fray_test(e2e fray::bots fray::proto fray::shard fray::sim fray::transport Boost::json)
add_dependencies(e2e_test fray fray_embedding fray_quest)
target_compile_definitions(e2e_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>"
                                            FRAY_EMBEDDING="$<TARGET_FILE:fray_embedding>"
                                            FRAY_QUEST="$<TARGET_FILE:fray_quest>")
