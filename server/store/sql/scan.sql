SELECT id, record FROM fray_characters WHERE record IS NOT NULL ORDER BY id
