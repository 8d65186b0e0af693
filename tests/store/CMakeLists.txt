find_package(PostgreSQL REQUIRED)
find_package(RocksDB REQUIRED CONFIG)

# For tests that use support/postgres.hpp. They skip where there is no server.
file(GLOB debian_folders /usr/lib/postgresql/*/bin)
find_path(FRAY_POSTGRES_BIN initdb HINTS ${debian_folders} PATH_SUFFIXES bin DOC "The folder of PostgreSQL's server")
add_library(fray_test_postgres INTERFACE)
target_link_libraries(fray_test_postgres INTERFACE PostgreSQL::PostgreSQL)
string(MD5 server_key "${FRAY_POSTGRES_BIN}")
target_compile_definitions(fray_test_postgres INTERFACE FRAY_POSTGRES_BIN="${FRAY_POSTGRES_BIN}"
                           FRAY_POSTGRES_BLANK="${CMAKE_CURRENT_BINARY_DIR}/blank-${server_key}")

fray_test(store fray::store fray_test_postgres RocksDB::rocksdb-shared)
