-- $1 the owner. $2 to $6 an array for each field of a write, and $7 whom each is handed to, if anyone. $8 to $10 an
-- array for each field of the handovers' letters. Gives the ids that are stale, and writes only if none is.
-- It is one statement, so a shard that is paused holds no lock. Rows are found one by one, so one plan suits any size.
WITH letters AS (
  SELECT * FROM unnest($8::bigint[], $9::bigint[], $10::bytea[]) AS l (recipient, number, body)
), own AS MATERIALIZED (
  -- The lock makes a repeat wait for a first try that is still running, and then see what it did.
  SELECT handed_over FROM fray_owners WHERE id = $1::bigint AND EXISTS (SELECT FROM letters) FOR UPDATE
), fresh AS MATERIALIZED (
  SELECT *
  FROM unnest($2::bytea[], $3::bigint[], $4::bigint[], $5::bytea[], $6::boolean[], $7::bigint[])
    AS given (id, epoch, serial, record, release, heir)
  WHERE serial > coalesce((SELECT handed_over FROM own), -1)
  ORDER BY id
), stale AS MATERIALIZED (
  SELECT id FROM fresh
  WHERE (SELECT true FROM fray_characters AS held
         WHERE held.id = fresh.id AND held.owner = $1::bigint AND held.epoch = fresh.epoch
           AND held.serial <= fresh.serial
         FOR UPDATE) IS NULL
), written AS (
  -- Every one of them exists, and is locked.
  INSERT INTO fray_characters AS held (id, record, owner, epoch, serial)
  SELECT id,
         record,
         CASE WHEN heir IS NOT NULL THEN (SELECT id FROM fray_owners WHERE id = heir AND expires > now())
              WHEN NOT release THEN $1::bigint END,
         epoch + (heir IS NOT NULL)::integer,
         CASE WHEN heir IS NULL THEN serial ELSE 0 END
  FROM fresh
  WHERE NOT EXISTS (SELECT FROM stale)
  ON CONFLICT (id) DO UPDATE
  SET (record, owner, epoch, serial) =
      (coalesce(excluded.record, held.record), excluded.owner, excluded.epoch, excluded.serial)
  RETURNING id
), noted AS (
  UPDATE fray_owners SET handed_over = ($4::bigint[])[1]
  WHERE id = $1::bigint AND EXISTS (SELECT FROM letters) AND EXISTS (SELECT FROM written)
), posted AS (
  INSERT INTO fray_letters (recipient, sender, number, body)
  SELECT recipient, $1::bigint, number, body FROM letters
  WHERE (SELECT expires FROM fray_owners WHERE id = recipient) > now() AND EXISTS (SELECT FROM written)
)
SELECT id FROM stale
