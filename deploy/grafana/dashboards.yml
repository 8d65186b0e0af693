# For compose.yml.
apiVersion: 1
providers:
  - { name: fray, type: file, options: { path: /etc/grafana/dashboards } }
