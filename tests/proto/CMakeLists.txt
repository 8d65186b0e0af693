fray_test(proto fray::proto)
