find_package(RocksDB REQUIRED CONFIG)
find_package(Threads REQUIRED)

fray_module(store PRIVATE RocksDB::rocksdb-shared Threads::Threads)
