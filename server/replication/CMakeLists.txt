fray_module(replication PUBLIC fray::content fray::scene PRIVATE fray::proto fray::mapcodec fray::prefetch
                        INTERNAL_HEADERS assets.hpp replicator.hpp)
