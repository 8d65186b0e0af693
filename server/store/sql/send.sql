-- $1 the sender, and then an array for each field of a letter.
WITH posted AS (
  INSERT INTO fray_letters (recipient, sender, number, body)
  SELECT recipient, $1::bigint, number, body
  FROM unnest($2::bigint[], $3::bigint[], $4::bytea[]) AS l (recipient, number, body)
  WHERE (SELECT expires FROM fray_owners WHERE id = recipient) > now()
  ON CONFLICT DO NOTHING
  RETURNING recipient
)
SELECT pg_notify('fray_' || recipient, '') FROM posted
