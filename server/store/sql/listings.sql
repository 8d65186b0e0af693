SELECT shard, address, url, scenes, instances, players, capacity, draining::integer::bigint,
       greatest(0, 1000 * date_part('epoch', now() - greatest(advertised, renewed)))::bigint
FROM fray_listings JOIN fray_owners ON id = shard
WHERE expires > now()
ORDER BY shard
