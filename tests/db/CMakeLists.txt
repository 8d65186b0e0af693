find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

fray_test(db fray::proto fray::store fray::transport fray_test_postgres Boost::json)
target_sources(db_test PRIVATE ../e2e/outside.cpp)
add_dependencies(db_test fray)
target_compile_definitions(db_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>")
