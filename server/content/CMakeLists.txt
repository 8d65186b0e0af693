fray_module(content PUBLIC fray::anim fray::aoi fray::combat fray::lua_ext
                    PRIVATE fray::checkpoint fray::map fmt::fmt Iconv::Iconv PkgConfig::libzip pugixml::pugixml
                            tomlplusplus::tomlplusplus
                    INTERNAL_HEADERS actions.hpp clip_table.hpp patch.hpp settings_file.hpp warnings.hpp)
# It goes through all of the rules, and takes as long as a whole batch.
set_source_files_properties(src/reload/renumber.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
