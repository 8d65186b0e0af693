fray_module(client PUBLIC fray::anim fray::combat fray::proto PRIVATE fray::mapcodec fray::prefetch)
