find_program(FRAY_ESBUILD esbuild)
if(NOT FRAY_ESBUILD)
  message(WARNING "esbuild was not found, so the live page is not built. Install it and run CMake again.")
  add_custom_target(fray_web ALL COMMAND ${CMAKE_COMMAND} -E echo "Skipping the live page: esbuild was not found"
                    VERBATIM)
  return()
endif()

set(out ${PROJECT_BINARY_DIR}/share/fray/web)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)

# The shard serves one flat folder.
set(entries dashboard=src/dashboard/main.ts dashboard=src/dashboard/dashboard.css)

add_custom_command(
  OUTPUT ${out}/index.html
  COMMAND ${FRAY_ESBUILD} ${entries} --bundle --format=esm --target=es2022 --log-level=warning --outdir=${out}
  COMMAND ${CMAKE_COMMAND} -E copy src/dashboard/dashboard.html src/icon.svg ${out}
  COMMAND ${CMAKE_COMMAND} -E copy src/dashboard/dashboard.html ${out}/index.html
  DEPENDS ${sources} tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the pages"
  VERBATIM)
add_custom_target(fray_web ALL DEPENDS ${out}/index.html)
