-- $1 a letter's life in milliseconds. Deletes older letters, and the letters and listings of shards with no lease.
-- Every shard sweeps, and none waits for another.
WITH alive AS (
  SELECT id FROM fray_owners WHERE expires > now()
), unlisted AS (
  DELETE FROM fray_listings
  WHERE shard IN (SELECT shard FROM fray_listings WHERE shard NOT IN (SELECT id FROM alive) FOR UPDATE SKIP LOCKED)
)
DELETE FROM fray_letters
WHERE (recipient, sender, number) IN (
  SELECT recipient, sender, number FROM fray_letters
  WHERE posted <= now() - $1::bigint * interval '1 millisecond' OR recipient NOT IN (SELECT id FROM alive)
  FOR UPDATE SKIP LOCKED
)
