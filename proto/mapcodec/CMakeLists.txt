fray_module(mapcodec UNITY PUBLIC fray::combat PRIVATE fray::proto ZLIB::ZLIB)
