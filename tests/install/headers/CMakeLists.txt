# Every installed header compiles, and every installed library links.
cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)

find_package(fray REQUIRED)

file(GLOB_RECURSE headers ${CMAKE_PREFIX_PATH}/include/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
file(WRITE ${PROJECT_BINARY_DIR}/main.cpp ${headers} "int main() {}\n")
add_executable(headers ${PROJECT_BINARY_DIR}/main.cpp)

get_directory_property(libraries IMPORTED_TARGETS)
list(FILTER libraries INCLUDE REGEX "^fray::")
target_link_libraries(headers PRIVATE ${libraries})
