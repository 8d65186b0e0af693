fray_test(content fray::content PkgConfig::libzip)
