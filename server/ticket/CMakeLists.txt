find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(OpenSSL 3 REQUIRED)

fray_module(ticket PRIVATE Boost::json OpenSSL::Crypto)
