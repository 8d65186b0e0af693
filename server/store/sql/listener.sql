-- $1 the shard whose letters and listing this connection carries. Neither is worth a wait for the disk.
SELECT set_config('fray.shard', $1::bigint::text, false), set_config('synchronous_commit', 'off', false)
