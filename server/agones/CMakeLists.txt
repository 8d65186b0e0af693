fray_module(agones PRIVATE Boost::json CURL::libcurl fmt::fmt spdlog::spdlog)
