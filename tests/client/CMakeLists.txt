fray_test(client fray::bots fray::session fray::transport)
