-- $1 the owner, $2 the lease in milliseconds. A renewal that arrives late never shortens it.
INSERT INTO fray_owners VALUES ($1::uuid, now() + $2::bigint * interval '1 millisecond')
ON CONFLICT (id) DO UPDATE SET expires = greatest(fray_owners.expires, excluded.expires)
