fray_test(replication fray::client fray::session fray::sim)
