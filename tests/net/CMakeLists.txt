fray_test(net fray::net)
