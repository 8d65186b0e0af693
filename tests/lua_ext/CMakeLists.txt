fray_test(lua_ext fray::lua_ext PkgConfig::Lua)
