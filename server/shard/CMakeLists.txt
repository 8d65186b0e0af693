find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(CURL REQUIRED)
find_package(spdlog REQUIRED)
# Its CMake package also asks for the libraries of its own HTTP server and client, which the shard does not use.
find_library(FRAY_PROMETHEUS_CORE prometheus-cpp-core REQUIRED)

fray_module(shard UNITY
                  PUBLIC fray::content fray::net fray::session
                  PRIVATE fray::proto fray::recording fray::ticket Boost::json CURL::libcurl spdlog::spdlog
                          ${FRAY_PROMETHEUS_CORE})
# Its State has fields of private types, which g++ warns of in a file that another includes.
set_source_files_properties(src/web_service.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
