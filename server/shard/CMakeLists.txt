fray_module(shard
                  PUBLIC fray::content fray::net fray::session
                  PRIVATE fray::logging fray::proto fray::recording fray::ticket Boost::json CURL::libcurl
                          spdlog::spdlog Plain::prometheus
                  INTERNAL_HEADERS json.hpp)
# Its State has fields of private types, which g++ warns of in a file that another includes.
set_source_files_properties(src/web_service.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
