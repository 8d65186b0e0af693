fray_module(session PUBLIC fray::replication fray::scene fray::store PRIVATE fray::proto Boost::headers)
