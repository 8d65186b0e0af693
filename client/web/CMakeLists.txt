find_program(FRAY_ESBUILD esbuild)
if(NOT FRAY_ESBUILD)
  message(WARNING "esbuild was not found, so the live page is not built. Install it and run CMake again.")
  add_custom_target(fray_web ALL COMMAND ${CMAKE_COMMAND} -E echo "Skipping the live page: esbuild was not found"
                    VERBATIM)
  return()
endif()

set(out ${PROJECT_BINARY_DIR}/share/fray/web)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)

add_custom_command(
  OUTPUT ${out}/index.html ${out}/main.js ${out}/style.css ${out}/icon.svg
  COMMAND ${FRAY_ESBUILD} src/index.html src/main.ts src/style.css src/icon.svg --loader:.html=copy --loader:.svg=copy
          --bundle --format=esm --target=es2022 --log-level=warning --outdir=${out}
  DEPENDS ${sources} tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the live page"
  VERBATIM)
add_custom_target(fray_web ALL DEPENDS ${out}/index.html)
