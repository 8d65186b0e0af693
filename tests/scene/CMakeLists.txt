fray_test(scene fray::scene)
