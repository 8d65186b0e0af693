fray_test(client fray::session fray::transport)
