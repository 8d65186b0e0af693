fray_module(lua_ext UNITY PUBLIC fray::combat PRIVATE PkgConfig::Lua)
