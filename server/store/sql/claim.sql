-- $1 the owner, $2 the characters. Gives each with its place in $2 and whose it now is.
-- Like a write, it locks them in the order of their ids, so the two cannot deadlock.
WITH claimed AS (
  INSERT INTO fray_characters AS held (id, owner, epoch, serial)
  SELECT id, $1::bigint, 1, 0 FROM unnest($2::bytea[]) AS id ORDER BY id
  -- One that is not free is updated to itself, since only that gives its newest owner.
  ON CONFLICT (id) DO UPDATE SET (owner, epoch, serial) = (
    SELECT CASE WHEN free THEN excluded.owner ELSE held.owner END,
           held.epoch + free::integer,
           CASE WHEN free THEN 0 ELSE held.serial END
    FROM (
      SELECT held.owner IS NULL
          OR held.owner = excluded.owner
          -- `held` is the newest row, but the leases are as of this statement's start. So they say nothing of an owner
          -- that has got it since.
          OR (held.epoch IS NOT DISTINCT FROM (SELECT epoch FROM fray_characters WHERE id = held.id)
              AND (SELECT expires > now() FROM fray_owners WHERE id = held.owner) IS NOT TRUE)
    ) AS judged (free)
  )
  RETURNING id, owner, epoch, CASE WHEN owner = $1::bigint THEN record END AS record
)
SELECT array_position($2::bytea[], id)::bigint - 1, owner, epoch, record FROM claimed
