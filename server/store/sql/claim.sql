-- $1 the owner, $2 the character. Gives no row if another owner has it.
INSERT INTO fray_characters AS held (id, owner, epoch, serial) VALUES ($2::bytea, $1::uuid, 1, 0)
ON CONFLICT (id) DO UPDATE SET owner = excluded.owner, epoch = held.epoch + 1, serial = 0
WHERE held.owner IS NULL
   OR held.owner = excluded.owner
   -- `held` is the newest row, but the leases are as of this statement's start. So they say nothing of an owner that
   -- has claimed it since.
   OR (held.epoch = (SELECT epoch FROM fray_characters WHERE id = $2::bytea)
       AND NOT EXISTS (SELECT FROM fray_owners WHERE id = held.owner AND expires > now()))
RETURNING epoch::text, record
