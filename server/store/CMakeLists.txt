fray_module(store PRIVATE PostgreSQL::PostgreSQL RocksDB::rocksdb-shared Threads::Threads INTERNAL_HEADERS copy.hpp)

# Each file in sql/ becomes a string of its name, in a private header.
file(GLOB statements CONFIGURE_DEPENDS sql/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${statements})
set(strings "")
foreach(file ${statements})
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND strings "inline constexpr const char* ${name} = R\"sql(${text})sql\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/fray/store/sql.hpp @ONLY CONTENT "#pragma once\nnamespace fray::sql {\n@strings@}\n")
target_include_directories(fray_store SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
