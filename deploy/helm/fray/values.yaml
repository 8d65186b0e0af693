# docs/kubernetes.md is the guide.

image:
  # Your own, made from deploy/Dockerfile with your game in it. None is published.
  repository: ""
  # By default the chart's appVersion.
  tag: ""
  pullSecrets: []

# The config file of every shard: any key of docs/configuration.md but those that the chart sets itself.
config:
  game: /usr/share/fray/arena
  max_players: 2000
  threads: 2

# Each is a Fleet of like shards.
fleets:
  - name: world
    # Over the config above, as in {scenes: [arena, crypt]}.
    config: {}
    # With an autoscaler, only how many there are at first.
    replicas: 1
    # It keeps room for `spare` more players. Leave it out for a fixed number of shards.
    autoscaler: { spare: 200, maxShards: 10 }

# Name a Secret of your own, or give the value and the chart makes one.
secrets:
  database:
    # With the key `url`.
    existing: ""
    # As in postgresql://fray:password@db/game.
    url: ""
  ticketKeys:
    # Each of its keys is a ticket key's file.
    existing: ""
    # As in {"2026": "-----BEGIN PUBLIC KEY-----..."}.
    keys: {}
  # With neither, the admin routes are off.
  admin:
    # With the key `token`.
    existing: ""
    token: ""

tls:
  # A Secret of the type kubernetes.io/tls. Every port then speaks TLS.
  secret: ""
  # A name in its certificate, for Prometheus to check.
  serverName: ""

pod:
  resources:
    requests: { cpu: 2, memory: 1Gi }
  # More variables, as a container's `env`.
  env: []
  nodeSelector: {}
  tolerations: []
  # Agones's `eviction.safe`: Never, OnUpgrade or Always.
  eviction: Never

monitoring:
  # A PodMonitor and the alert rules, which need the Prometheus Operator.
  prometheus: false
  # For the selectors of your Prometheus.
  labels: {}
  # The dashboard, in a ConfigMap for Grafana's sidecar.
  grafana: false
