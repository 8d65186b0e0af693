fray_module(mapcodec INTERNAL PUBLIC fray::combat PRIVATE fray::proto ZLIB::ZLIB)
