-- $1 the recipient, $2 a letter's life in milliseconds.
WITH taken AS (DELETE FROM fray_letters WHERE recipient = $1::bigint RETURNING *)
SELECT sender, number, body FROM taken
WHERE posted > now() - $2::bigint * interval '1 millisecond'
  AND EXISTS (SELECT FROM fray_owners WHERE id = $1::bigint AND expires > now())
ORDER BY sender, number
