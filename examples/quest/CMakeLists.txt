add_executable(fray_quest main.cpp)
target_link_libraries(fray_quest PRIVATE fray::logging fray::shard)
fray_flags(fray_quest)
