# Only fray's own sources include this header, so it does not reach the installed package.
add_library(fray_prefetch INTERFACE)
target_include_directories(fray_prefetch INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
fray_export(prefetch)
