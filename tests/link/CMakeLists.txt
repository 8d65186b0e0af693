fray_test(link fray::link)
