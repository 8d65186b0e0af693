apiVersion: v2
name: fray
description: A world of fray shards on Agones, sharing one PostgreSQL database
type: application
version: 0.1.0
appVersion: 0.1.0
