fray_test(combat fray::combat)
