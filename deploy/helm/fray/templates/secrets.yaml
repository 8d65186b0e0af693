{{- $secrets := .Values.secrets }}
{{- $made := dict }}
{{- if $secrets.database.url }}{{ $_ := set $made "database" (dict "url" $secrets.database.url) }}{{ end }}
{{- if $secrets.ticketKeys.keys }}{{ $_ := set $made "ticketKeys" $secrets.ticketKeys.keys }}{{ end }}
{{- if $secrets.admin.token }}{{ $_ := set $made "admin" (dict "token" $secrets.admin.token) }}{{ end }}

{{- range $name, $data := $made }}
{{- if (index $secrets $name).existing }}
{{- fail (printf "secrets.%s: give `existing` or a value, not both" $name) }}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $.Release.Name }}-{{ kebabcase $name }}
  labels: {{- include "fray.labels" $ | nindent 4 }}
data:
  {{- range $key, $value := $data }}
  {{ quote $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
