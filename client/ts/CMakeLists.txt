# The target fray_typescript makes the SDK's sources ready to bundle: it installs their packages, and generates the
# messages' code. Both go beside the sources, where editors and bundlers look. Without npm there is no such target.
option(FRAY_TYPESCRIPT "Build what needs npm: the TypeScript SDK and the browser game" ON)
find_program(FRAY_NPM npm)
if(NOT FRAY_TYPESCRIPT OR NOT FRAY_NPM)
  message(STATUS "The TypeScript SDK is left out: it needs npm and FRAY_TYPESCRIPT")
  return()
endif()

set(installed ${CMAKE_CURRENT_BINARY_DIR}/installed.stamp)
add_custom_command(
  OUTPUT ${installed}
  BYPRODUCTS ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json
  COMMAND ${FRAY_NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Installing the TypeScript SDK's packages"
  VERBATIM)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated.stamp)
file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/fray/proto/*.proto)
add_custom_command(
  OUTPUT ${generated}
  BYPRODUCTS ${CMAKE_CURRENT_SOURCE_DIR}/src/gen/fray/proto/wire_pb.ts
  COMMAND ${FRAY_NPM} run --silent generate
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}
  DEPENDS ${installed} ${schemas}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the TypeScript SDK's messages"
  VERBATIM)
add_custom_target(fray_typescript DEPENDS ${generated})

# What a bundle of the SDK depends on, besides the target.
file(GLOB sources CONFIGURE_DEPENDS src/*.ts src/*/*.ts)
set_target_properties(fray_typescript PROPERTIES FRAY_INPUTS "${generated};${sources}")
