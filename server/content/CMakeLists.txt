find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(tomlplusplus REQUIRED)

fray_module(content PUBLIC fray::anim fray::aoi fray::combat fray::lua_ext
                    PRIVATE fray::map fmt::fmt Iconv::Iconv tomlplusplus::tomlplusplus)
