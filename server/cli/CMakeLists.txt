file(GLOB commands CONFIGURE_DEPENDS src/*.cpp)
file(GLOB parsing CONFIGURE_DEPENDS src/config/*.cpp src/flags/*.cpp)

# CLI11 is slow to compile and slower to optimise, and reading settings needs no speed: they are one file, barely
# optimised. At -O0 the linker would take that file's slow copies of std::string's functions for the whole program.
add_library(fray_parsing OBJECT ${parsing})
fray_batch(fray_parsing)
set_target_properties(fray_parsing PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(fray_parsing PRIVATE -Og)
target_include_directories(fray_parsing PUBLIC src)
target_compile_definitions(fray_parsing PUBLIC FRAY_VERSION="${PROJECT_VERSION}")
fray_link(fray_parsing PUBLIC fray::anim_import fray::bots fray::content fray::logging fray::map fray::map_import
                              fray::shard fray::sim fray::ticket fray::workbench Boost::json fmt::fmt)
fray_link(fray_parsing PRIVATE CLI11::CLI11)
fray_flags(fray_parsing)

add_executable(fray ${commands})
target_link_libraries(fray PRIVATE fray_parsing)
fray_link(fray PRIVATE fray::agones fray::proto fray::recording fray::transport OpenSSL::Crypto PNG::PNG spdlog::spdlog)
fray_flags(fray)
fray_batch(fray)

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

# `fray new` points at the manual, in ../share/doc/fray.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/fray)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/fray/docs SYMBOLIC)
