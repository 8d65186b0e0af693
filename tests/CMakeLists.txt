find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(FRAY_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data
    CACHE PATH "Public maps that some tests read; those tests skip where it is absent")

# Makes the *.cpp files of the current folder one test program, NAME_test, linked to the libraries that follow.
function(fray_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE FRAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  FRAY_TEST_DATA="${FRAY_TEST_DATA}")
  fray_flags(${name}_test)
  fray_batch(${name}_test)
  # Optimising the tests' own code takes longer than it saves.
  target_compile_options(${name}_test PRIVATE -O0 $<$<BOOL:${FRAY_FUZZ}>:-fno-sanitize=fuzzer-no-link>)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
