find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(spdlog REQUIRED)

fray_test(logging fray::logging Boost::json spdlog::spdlog)
