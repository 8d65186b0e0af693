add_executable(fray_embedding main.cpp)
target_link_libraries(fray_embedding PRIVATE fray::scene)
fray_flags(fray_embedding)
