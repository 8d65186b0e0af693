fray_test(sim fray::session fray::sim)
