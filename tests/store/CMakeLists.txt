find_package(RocksDB REQUIRED CONFIG)

fray_test(store fray::store RocksDB::rocksdb-shared)
