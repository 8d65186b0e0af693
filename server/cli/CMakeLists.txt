file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(fray ${sources})
fray_link(fray PRIVATE fray::anim_import fray::recording fray::ticket fray::bots fray::content fray::map
                       fray::map_import fray::proto fray::shard fray::sim fray::transport fray::workbench
                       Boost::json CLI11::CLI11 fmt::fmt PNG::PNG spdlog::spdlog)
target_compile_definitions(fray PRIVATE FRAY_VERSION="${PROJECT_VERSION}")
fray_flags(fray)
# Parsing a command line needs no speed, and optimising CLI11 takes longer than any other file.
set_source_files_properties(src/main.cpp src/db_flags.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The program finds its page, its example games and the Lua annotations in ../share/fray.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fray/annotations)
foreach(game arena starter)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/${game} ${PROJECT_BINARY_DIR}/share/fray/${game} SYMBOLIC)
endforeach()
foreach(file lua_ext/api/fray.lua server/workbench/api/scenario.lua)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/share/fray/annotations/${name} SYMBOLIC)
endforeach()
add_dependencies(fray fray_web)
