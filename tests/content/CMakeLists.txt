fray_test(content fray::content)
