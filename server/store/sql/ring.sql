-- $1 the shards that have letters. This is no part of the write that posted them, because a commit that notifies holds
-- a lock on the whole server until it is on disk. One that only notifies waits for no disk.
SELECT pg_notify('fray_' || shard, '') FROM unnest($1::bigint[]) AS shard
