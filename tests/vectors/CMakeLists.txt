fray_test(vectors fray::mapcodec fray::proto)
