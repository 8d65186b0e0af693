fray_module(client UNITY PUBLIC fray::combat fray::proto PRIVATE fray::mapcodec)
