-- Names a new owner, and forgets those long gone. One that was only cut off comes back with its next renewal.
WITH forgotten AS (DELETE FROM fray_owners WHERE expires < now() - interval '1 day')
SELECT gen_random_uuid()::text
