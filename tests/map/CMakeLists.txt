find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED CONFIG)

fray_test(map fray::map ZLIB::ZLIB zstd::libzstd_shared)
