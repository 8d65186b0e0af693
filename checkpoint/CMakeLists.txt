find_package(Boost 1.81 REQUIRED)

add_library(fray_checkpoint INTERFACE)
add_library(fray::checkpoint ALIAS fray_checkpoint)
target_include_directories(fray_checkpoint INTERFACE include)
target_link_libraries(fray_checkpoint INTERFACE Boost::headers)
