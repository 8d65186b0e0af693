fray_module(mapcodec PUBLIC fray::combat PRIVATE fray::proto ZLIB::ZLIB)
