foreach(name chart container monitoring unit world)
  add_test(NAME deploy.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:fray>)
  set_tests_properties(deploy.${name} PROPERTIES LABELS deploy TIMEOUT 120 SKIP_RETURN_CODE 77)
endforeach()
