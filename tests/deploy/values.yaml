# For chart.sh, which adds the secrets that it makes.
image: { repository: registry.example/game, pullSecrets: [registry] }
config: { audience: 'eu "west"', max_queued: 1000000000, save_every: 12.5, watch: true }
fleets:
  - name: arena
    config: { scenes: [arena, crypt], max_players: 300, watch: false }
    autoscaler: { spare: 50, maxShards: 4 }
  - name: meadow
    config: { scenes: [meadow] }
    replicas: 2
secrets:
  database: { url: "postgresql://fray:s3cret@db/game" }
  admin: { token: correct-horse-battery }
tls: { secret: certificate, serverName: shard.example }
pod:
  env: [{ name: FRAY_LEASE, value: "20" }]
  nodeSelector: { pool: games }
  tolerations: [{ key: games, operator: Exists }]
monitoring: { prometheus: true, grafana: true, labels: { release: prometheus } }
