SELECT record FROM fray_characters WHERE id = $1::bytea AND record IS NOT NULL
