find_package(PkgConfig REQUIRED)
# The C++ build of Lua raises errors as exceptions, so they unwind destructors.
pkg_check_modules(Lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)

fray_module(lua_ext UNITY PUBLIC fray::combat PRIVATE PkgConfig::Lua)
