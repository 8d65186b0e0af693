fray_test(reload fray::client fray::proto fray::recording fray::session fray::sim)
