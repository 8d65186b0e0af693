fray_module(aoi)
