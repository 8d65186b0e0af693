{{- $labels := merge (include "fray.labels" . | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.prometheus }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "fray.labels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: admin
      interval: 15s
      {{- if .Values.tls.secret }}
      scheme: https
      tlsConfig:
        serverName: {{ required "give tls.serverName, for Prometheus" .Values.tls.serverName | quote }}
      {{- end }}
      # The alert rules expect this job, and name a shard by its instance.
      relabelings:
        - { targetLabel: job, replacement: fray }
        - { targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name] }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yml" | nindent 2 }}
{{- end }}

{{- if .Values.monitoring.grafana }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboard
  labels:
    grafana_dashboard: "1"
    {{- include "fray.labels" . | nindent 4 }}
data:
  fray-shard.json: {{ .Files.Get "files/shard.json" | toJson }}
{{- end }}
