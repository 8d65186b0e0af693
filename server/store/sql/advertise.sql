-- $1 the shard, and then the fields of its listing.
INSERT INTO fray_listings
VALUES ($1::bigint, now(), $2::bytea, $3::bytea, $4::bytea[], $5::bytea[], $6::bigint, $7::bigint, $8::boolean)
ON CONFLICT (shard) DO UPDATE
SET (advertised, address, url, scenes, instances, players, capacity, draining) =
    (now(), excluded.address, excluded.url, excluded.scenes, excluded.instances, excluded.players, excluded.capacity,
     excluded.draining)
