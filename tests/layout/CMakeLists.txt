fray_test(layout)

get_property(installed GLOBAL PROPERTY FRAY_INSTALLED_HEADERS)
list(JOIN installed "\n" installed)
file(GENERATE OUTPUT installed_headers.txt CONTENT "${installed}\n")
target_compile_definitions(layout_test PRIVATE FRAY_HEADER_LIST="${CMAKE_CURRENT_BINARY_DIR}/installed_headers.txt")
