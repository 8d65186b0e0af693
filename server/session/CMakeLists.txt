fray_module(session UNITY PUBLIC fray::replication fray::scene fray::store PRIVATE fray::proto)
