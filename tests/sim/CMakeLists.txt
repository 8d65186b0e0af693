fray_test(sim fray::proto fray::session fray::sim)
