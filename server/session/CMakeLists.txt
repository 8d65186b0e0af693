fray_module(session PUBLIC fray::replication fray::scene fray::store PRIVATE fray::prefetch fray::proto Boost::headers)
