fray_module(map PUBLIC fray::combat
                PRIVATE fray::disk fray::mapcodec Boost::json fmt::fmt pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared
                INTERNAL_HEADERS limits.hpp save.hpp source.hpp text.hpp)
