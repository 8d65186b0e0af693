fray_test(session fray::proto fray::session)
