# Writes build_name.cpp from VERSION and a hash of the files in SOURCES.
set(hashes)
foreach(source ${SOURCES})
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)

configure_file(${CMAKE_CURRENT_LIST_DIR}/src/build_name.cpp.in build_name.cpp @ONLY)
file(TOUCH build_name.cpp)
