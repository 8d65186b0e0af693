SELECT version::text FROM fray_format
