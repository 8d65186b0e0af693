fray_module(transport PUBLIC fray::client fray::link fray::net PRIVATE Boost::headers)
