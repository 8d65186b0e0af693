# Each client/ts/test/NAME.test.ts is the test typescript.NAME.
set(folder ${PROJECT_SOURCE_DIR}/client/ts/test)
file(GLOB files CONFIGURE_DEPENDS ${folder}/*.test.ts)

if(NOT TARGET fray_typescript OR NOT FRAY_ESBUILD)
  add_test(NAME typescript.all COMMAND ${CMAKE_COMMAND} -E echo "skipped: these need npm, esbuild and FRAY_TYPESCRIPT")
  set_tests_properties(typescript.all PROPERTIES LABELS typescript SKIP_REGULAR_EXPRESSION "skipped")
  return()
endif()

add_custom_target(typescript_test ALL)
add_dependencies(typescript_test fray fray_typescript)

foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME typescript.${name} COMMAND ${folder}/run.sh $<TARGET_FILE:fray> ${name})
  set_tests_properties(typescript.${name} PROPERTIES LABELS typescript TIMEOUT 600)
endforeach()

# Packing generates the sources again, which the others read.
set_tests_properties(typescript.package PROPERTIES RUN_SERIAL TRUE)
