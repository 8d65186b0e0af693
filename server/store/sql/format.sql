SELECT version::bigint FROM fray_format
