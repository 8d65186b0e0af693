fray_module(logging PRIVATE fmt::fmt spdlog::spdlog)
