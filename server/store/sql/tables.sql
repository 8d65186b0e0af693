SELECT FROM fray_characters, fray_owners, fray_listings, fray_letters LIMIT 0
