find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED CONFIG)

fray_module(map PUBLIC fray::combat PRIVATE fray::disk fray::mapcodec Boost::json fmt::fmt pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
