fray_module(lua_ext PUBLIC fray::combat PRIVATE PkgConfig::Lua INTERNAL_HEADERS nearest.hpp wiring.hpp)
