find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

fray_test(config Boost::json)
target_sources(config_test PRIVATE ../e2e/outside.cpp)
add_dependencies(config_test fray)
target_compile_definitions(config_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>")
