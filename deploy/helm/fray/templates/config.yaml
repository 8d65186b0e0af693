{{- range .Values.fleets }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-{{ .name }}-config
  labels: {{- include "fray.labels" $ | nindent 4 }}
data:
  fray.toml: | {{- include "fray.toml" (list $ .) | trim | nindent 4 }}
{{- end }}
