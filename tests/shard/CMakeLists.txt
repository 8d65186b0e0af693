fray_test(shard fray::shard)
target_include_directories(shard_test PRIVATE ${PROJECT_SOURCE_DIR}/server/shard/src)
