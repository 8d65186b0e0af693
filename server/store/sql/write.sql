-- $1 the owner. $2 to $6 an array for each field of a write, and $7 whom each is handed to, if anyone. $8 to $10 an
-- array for each field of the handovers' letters. Gives the ids that are stale, and writes only if none is.
-- It is one statement, so a shard that is paused holds no lock.
WITH given AS (
  SELECT *
  FROM unnest($2::bytea[], $3::bigint[], $4::bigint[], $5::bytea[], $6::boolean[], $7::bigint[])
    AS g (id, epoch, serial, record, release, heir)
), letters AS (
  SELECT * FROM unnest($8::bigint[], $9::bigint[], $10::bytea[]) AS l (recipient, number, body)
), own AS MATERIALIZED (
  -- The lock makes a repeat wait for a first try that is still running, and then see what it did.
  SELECT handed_over FROM fray_owners WHERE id = $1::bigint AND EXISTS (SELECT FROM letters) FOR UPDATE
), fresh AS MATERIALIZED (
  SELECT * FROM given WHERE serial > coalesce((SELECT handed_over FROM own), -1)
), locked AS (
  SELECT held.id
  FROM fray_characters AS held JOIN fresh USING (id)
  WHERE held.id = ANY ($2::bytea[])
    AND held.owner = $1::bigint AND held.epoch = fresh.epoch AND held.serial <= fresh.serial
  ORDER BY held.id
  FOR UPDATE OF held
), stale AS (
  SELECT id FROM fresh EXCEPT SELECT id FROM locked
), alive AS (
  SELECT id FROM fray_owners WHERE id = ANY ($8::bigint[]) AND expires > now()
), written AS (
  UPDATE fray_characters AS held
  SET record = coalesce(fresh.record, held.record),
      owner = CASE WHEN heir IS NOT NULL THEN (SELECT id FROM alive WHERE id = heir)
                   WHEN NOT release THEN held.owner END,
      epoch = held.epoch + (heir IS NOT NULL)::integer,
      serial = CASE WHEN heir IS NULL THEN fresh.serial ELSE 0 END
  FROM fresh
  WHERE held.id = fresh.id AND held.id = ANY ($2::bytea[]) AND NOT EXISTS (SELECT FROM stale)
  RETURNING heir
), noted AS (
  UPDATE fray_owners SET handed_over = ($4::bigint[])[1]
  WHERE id = $1::bigint AND EXISTS (SELECT FROM written WHERE heir IS NOT NULL)
), posted AS (
  INSERT INTO fray_letters (recipient, sender, number, body)
  SELECT recipient, $1::bigint, number, body FROM letters
  WHERE recipient IN (SELECT id FROM alive) AND EXISTS (SELECT FROM written)
)
SELECT id FROM stale
