-- $1 the owner, and then an array for each field of a write. Gives the ids that are stale, and writes only if none is.
-- It is one statement, so a shard that is paused holds no lock.
WITH given AS (
  SELECT *
  FROM unnest($2::bytea[], $3::bigint[], $4::bigint[], $5::bytea[], $6::boolean[]) AS g (id, epoch, serial, record, release)
), locked AS (
  SELECT held.id
  FROM fray_characters AS held JOIN given USING (id)
  WHERE held.owner = $1::uuid AND held.epoch = given.epoch AND held.serial <= given.serial
  ORDER BY held.id
  FOR UPDATE OF held
), stale AS (
  SELECT id FROM given EXCEPT SELECT id FROM locked
), written AS (
  UPDATE fray_characters AS held
  SET record = coalesce(given.record, held.record),
      serial = given.serial,
      owner = CASE WHEN NOT given.release THEN held.owner END
  FROM given
  WHERE held.id = given.id AND NOT EXISTS (SELECT FROM stale)
)
SELECT id FROM stale
