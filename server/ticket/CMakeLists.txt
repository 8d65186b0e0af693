fray_module(ticket PRIVATE Boost::json OpenSSL::Crypto)
