# Each client/web/tests/NAME.test.ts is the test browser.NAME. They run one at a time, since they share their packages.
set(folder ${PROJECT_SOURCE_DIR}/client/web/tests)
file(GLOB files CONFIGURE_DEPENDS ${folder}/*.test.ts)

foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME browser.${name} COMMAND ${folder}/run.sh $<TARGET_FILE:fray> ${name})
  set_tests_properties(browser.${name} PROPERTIES LABELS browser TIMEOUT 900 SKIP_RETURN_CODE 77 RESOURCE_LOCK browser)
  if(NOT TARGET fray_typescript)
    set_tests_properties(browser.${name} PROPERTIES DISABLED TRUE)
  endif()
endforeach()

set_property(TEST browser.world APPEND PROPERTY LABELS world)
