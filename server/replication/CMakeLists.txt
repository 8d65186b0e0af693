fray_module(replication
            PUBLIC fray::content fray::scene
            PRIVATE fray::proto fray::mapcodec fray::prefetch Boost::headers
            INTERNAL_HEADERS assets.hpp player_table.hpp replicator.hpp)
