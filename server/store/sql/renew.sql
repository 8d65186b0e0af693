-- $1 the owner, $2 the lease in milliseconds. A renewal that arrives late never shortens it.
-- Letters that waited through a lapse are dropped, as their characters may have been played elsewhere since.
WITH dropped AS (
  DELETE FROM fray_letters
  WHERE recipient = $1::bigint AND NOT EXISTS (SELECT FROM fray_owners WHERE id = $1::bigint AND expires > now())
)
INSERT INTO fray_owners AS own (id, expires) VALUES ($1::bigint, now() + $2::bigint * interval '1 millisecond')
ON CONFLICT (id) DO UPDATE
SET renewed = now(),
    expires = greatest(own.expires, excluded.expires),
    lapses = own.lapses + (own.expires <= now())::integer
RETURNING lapses
