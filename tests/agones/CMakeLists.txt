find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

fray_test(agones fray::agones fray::transport Boost::json)
target_sources(agones_test PRIVATE ../e2e/outside.cpp)
add_dependencies(agones_test fray)
target_compile_definitions(agones_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>")
