fray_test(workbench fray::workbench)
add_dependencies(workbench_test fray)
target_compile_definitions(workbench_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>")
