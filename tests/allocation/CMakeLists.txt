fray_test(allocation fray::bots fray::shard fray::transport)
