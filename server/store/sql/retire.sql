-- $1 the owner, whose characters are then free.
DELETE FROM fray_owners WHERE id = $1::bigint
