fray_test(aoi fray::aoi)
