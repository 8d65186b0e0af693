# Its blocks of C++ quote fray's own source, so a test looks for them there. Those of every other page are compiled.
set(quoting_page docs/adding-a-mechanic.md)

fray_find(Boost::json REQUIRED)
fray_find(protobuf::protoc REQUIRED)
fray_test(promises fray::client fray::map fray::proto fray::recording fray::session fray_test_postgres
          Boost::json)
target_sources(promises_test PRIVATE ../e2e/outside.cpp)
add_dependencies(promises_test fray)
target_compile_definitions(promises_test PRIVATE FRAY_PROGRAM="$<TARGET_FILE:fray>"
                                                 FRAY_PROTOC="$<TARGET_FILE:protobuf::protoc>"
                                                 FRAY_QUOTING_PAGE="${quoting_page}")

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages README.md)
list(REMOVE_ITEM pages ${quoting_page})
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE page_files)

set(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
add_custom_command(OUTPUT ${snippets}
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DPAGES=${pages}" -DOUT=${snippets}
                           -DCONTEXT=${CMAKE_CURRENT_SOURCE_DIR}/snippets.cpp.in
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/snippets.cmake
                   DEPENDS snippets.cmake snippets.cpp.in ${page_files}
                   VERBATIM)

add_library(manual_snippets OBJECT ${snippets})
target_link_libraries(manual_snippets PRIVATE fray::lua_ext fray::map fray::recording fray::shard fray::transport)
fray_flags(manual_snippets)
# A fragment names things that the rest of a program would use.
target_compile_options(manual_snippets PRIVATE -O0 -Wno-unused -Wno-unused-parameter)
set_target_properties(manual_snippets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Programs that were written against a release must still compile.
file(GLOB programs CONFIGURE_DEPENDS */programs/*.cpp)
add_library(released_programs OBJECT ${programs})
target_link_libraries(released_programs PRIVATE fray::shard)
target_compile_options(released_programs PRIVATE -O0)
set_target_properties(released_programs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
