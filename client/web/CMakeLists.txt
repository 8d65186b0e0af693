find_program(FRAY_ESBUILD esbuild)
if(NOT FRAY_ESBUILD)
  message(WARNING "esbuild was not found, so the pages are not built. Install it and run CMake again.")
  add_custom_target(fray_web ALL COMMAND ${CMAKE_COMMAND} -E echo "Skipping the pages: esbuild was not found"
                    VERBATIM)
  return()
endif()

set(out ${PROJECT_BINARY_DIR}/share/fray/web)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)

# The shard serves one flat folder.
set(entries dashboard=src/dashboard/main.ts dashboard=src/dashboard/dashboard.css)
set(copied src/dashboard/dashboard.html src/icon.svg)

if(TARGET fray_typescript)
  get_target_property(sdk fray_typescript FRAY_INPUTS)
  list(APPEND sources fray_typescript ${sdk})
  list(APPEND entries index=src/game/main.ts index=src/game/style/index.css)
  list(APPEND copied src/game/index.html)
else()
  message(STATUS "The browser game is left out, since the TypeScript SDK is")
endif()

add_custom_command(
  OUTPUT ${out}/dashboard.html
  COMMAND ${FRAY_ESBUILD} ${entries} --bundle --format=esm --target=es2022 --log-level=warning --outdir=${out}
  COMMAND ${CMAKE_COMMAND} -E copy ${copied} ${out}
  DEPENDS ${sources} tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the pages"
  VERBATIM)
add_custom_target(fray_web ALL DEPENDS ${out}/dashboard.html)
