find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED CONFIG)

# What each target links, and its sources besides NAME.cpp.
set(targets frames session client content maps animations saves)
set(frames_links fray::net Boost::headers)
set(session_links fray::client fray::proto fray::session)
set(session_sources rehearsal.cpp stage.cpp)
set(client_links ${session_links})
set(client_sources ${session_sources})
set(content_links fray::scene PkgConfig::libzip)
set(maps_links fray::map_import fray::mapcodec)
set(animations_links fray::anim_import fray::proto)
set(saves_links ${session_links} fray::link fray::recording fray::ticket OpenSSL::Crypto zstd::libzstd_shared)
set(saves_sources stage.cpp)

# Of the private headers, the frames target needs the seam between a socket and its protocol.
include_directories(. ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/net/src)

fray_test(fuzz)
list(JOIN targets "\",\"" listed)
target_compile_definitions(fuzz_test PRIVATE "FRAY_FUZZ_TARGETS=\"${listed}\"")
foreach(target ${targets})
  target_link_libraries(fuzz_test PRIVATE ${${target}_links})
endforeach()

# Every build compiles this, so that it is checked too.
add_library(fuzz_engine OBJECT engine/entry.cpp engine/mutator.cpp)
target_link_libraries(fuzz_engine PUBLIC ZLIB::ZLIB)
fray_flags(fuzz_engine)
fray_batch(fuzz_engine)

if(NOT FRAY_FUZZ)
  return()
endif()

target_sources(fuzz_engine PRIVATE fields.cpp target.cpp)
target_compile_definitions(fuzz_engine PUBLIC FRAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_engine PRIVATE -fno-sanitize=fuzzer-no-link)

foreach(target ${targets})
  add_executable(fuzz_${target} ${target}.cpp ${${target}_sources})
  target_link_libraries(fuzz_${target} PRIVATE fuzz_engine ${${target}_links})
  # What counts is the coverage of the code under test.
  target_compile_options(fuzz_${target} PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  fray_flags(fuzz_${target})
endforeach()
