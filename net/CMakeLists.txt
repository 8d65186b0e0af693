fray_module(net PRIVATE fray::prefetch Boost::headers OpenSSL::SSL Threads::Threads)
target_compile_definitions(fray_net PRIVATE BOOST_ASIO_NO_DEPRECATED BOOST_ASIO_DISABLE_CO_AWAIT)
# The time here is the kernel's, so more than -O1 only lengthens the build of Asio and Beast.
target_compile_options(fray_net PRIVATE $<$<CONFIG:Release>:-O1>)
