find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

fray_test(admin fray::proto fray::recording fray::shard fray::transport Boost::json)
target_sources(admin_test PRIVATE ../e2e/outside.cpp)
add_dependencies(admin_test fray)
target_compile_definitions(admin_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>")
