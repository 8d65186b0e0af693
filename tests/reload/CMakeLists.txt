fray_test(reload fray::client fray::proto fray::recording fray::session fray::sim)

add_executable(reload_pause bench/pause.cpp)
target_link_libraries(reload_pause PRIVATE fray::scene)
fray_flags(reload_pause)
set_target_properties(reload_pause PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
