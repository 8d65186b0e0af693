-- $1 the lease in milliseconds. Names a new owner, and forgets those long gone. One that was only cut off comes back
-- with its next renewal.
WITH forgotten AS (DELETE FROM fray_owners WHERE expires < now() - interval '1 day')
INSERT INTO fray_owners (expires) VALUES (now() + $1::bigint * interval '1 millisecond') RETURNING id
