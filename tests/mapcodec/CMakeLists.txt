fray_test(mapcodec fray::mapcodec fray::proto)
