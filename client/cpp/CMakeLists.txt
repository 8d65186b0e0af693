fray_module(client UNITY PUBLIC fray::anim fray::combat fray::proto PRIVATE fray::mapcodec)
