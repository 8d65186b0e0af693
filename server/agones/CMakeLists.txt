fray_module(agones TOOL PRIVATE Boost::json CURL::libcurl fmt::fmt spdlog::spdlog)
