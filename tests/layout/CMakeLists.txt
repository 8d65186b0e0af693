fray_test(layout)
