fray_test(replication fray::client fray::session fray::sim)
target_include_directories(replication_test PRIVATE ${PROJECT_SOURCE_DIR}/client/bots/src)
