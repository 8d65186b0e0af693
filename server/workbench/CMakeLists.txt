fray_module(workbench TOOL PUBLIC fray::content PRIVATE fray::lua_ext fray::scene fmt::fmt PkgConfig::Lua)

# The Lua half of a scenario's words is compiled in, so that the library needs no file beside it.
foreach(name sandbox expect arguments words logic)
  file(READ src/scenario/lua/${name}.lua ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/scenario/lua/${name}.lua)
endforeach()
configure_file(src/scenario/prelude.cpp.in prelude.cpp @ONLY)
target_sources(fray_workbench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp)
