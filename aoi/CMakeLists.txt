fray_module(aoi PRIVATE fray::checkpoint fray::prefetch)
