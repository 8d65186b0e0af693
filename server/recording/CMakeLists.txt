fray_module(recording PUBLIC fray::scene PRIVATE fray::checkpoint fray::disk fray::mapcodec fray::proto zstd::libzstd_shared)

# A recording names the source that decides what happens in a scene, however that source was compiled.
set(deciding)
foreach(module aoi checkpoint combat lua_ext server/scene)
  list(APPEND deciding ${PROJECT_SOURCE_DIR}/${module}/*.[ch]pp)
endforeach()
file(GLOB_RECURSE deciding CONFIGURE_DEPENDS ${deciding})
add_custom_command(OUTPUT build_name.cpp
                   COMMAND ${CMAKE_COMMAND} "-DSOURCES=${deciding}" -DVERSION=${PROJECT_VERSION}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/name_build.cmake
                   DEPENDS ${deciding} name_build.cmake src/build_name.cpp.in
                   VERBATIM)
target_sources(fray_recording PRIVATE build_name.cpp)
set_source_files_properties(build_name.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
