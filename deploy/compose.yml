# A shard with Prometheus and Grafana, all published on loopback. README.md says how to make the secrets.
name: fray

services:
  shard:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      FRAY_GAME: /game
      FRAY_TICKET_KEYS: /run/secrets/ticket-key
      FRAY_ADMIN_TOKEN_FILE: /run/secrets/admin-token
    ports: ["127.0.0.1:7777:7777", "127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]
    secrets: [admin-token, ticket-key]
    volumes:
      - ./container.toml:/etc/fray/fray.toml:ro
      - ${GAME:-../examples/arena}:/game:ro
      - characters:/var/lib/fray
    read_only: true
    cap_drop: [ALL]
    ulimits: { nofile: 65536 }
    restart: unless-stopped
    # On SIGTERM the shard saves every character.
    stop_grace_period: 60s

  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment: { GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password }
    secrets: [grafana-password]
    volumes:
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/fray.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/fray.yml:ro
      - ./grafana/shard.json:/etc/grafana/dashboards/shard.json:ro
    restart: unless-stopped

secrets:
  admin-token: { file: secrets/admin-token }
  ticket-key: { file: secrets/ticket-key }
  grafana-password: { file: secrets/grafana-password }

volumes:
  characters:
  metrics:
