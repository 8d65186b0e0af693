fray_module(scene PUBLIC fray::aoi fray::combat fray::content PRIVATE fray::checkpoint fray::lua_ext fmt::fmt)
