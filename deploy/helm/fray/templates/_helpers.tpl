{{- define "fray.labels" -}}
app.kubernetes.io/name: fray
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The name of a Secret, or nothing if there is none. It takes the root, a key of `secrets` and its value's key. */}}
{{- define "fray.secret" -}}
{{- $root := index . 0 }}
{{- $secret := index $root.Values.secrets (index . 1) }}
{{- if $secret.existing }}
{{- $secret.existing }}
{{- else if index $secret (index . 2) }}
{{- $root.Release.Name }}-{{ index . 1 | kebabcase }}
{{- end }}
{{- end }}

{{/*
A fleet's settings, as JSON. It takes the root and the fleet. Paths lead from /etc/fray/config to the other volumes.
The sidecar of Agones has port 8080 in every pod, so HTTP is on 7780.
*/}}
{{- define "fray.settings" -}}
{{- $root := index . 0 }}
{{- $own := dict "agones" true "listen" "0.0.0.0:7777" "http" "0.0.0.0:7780" "admin" "0.0.0.0:8081" }}
{{- if include "fray.secret" (list $root "ticketKeys" "keys") }}
{{- $_ := set $own "ticket_keys" "../ticket-keys" }}
{{- end }}
{{- if include "fray.secret" (list $root "admin" "token") }}
{{- $_ := set $own "admin_token_file" "../admin/token" }}
{{- end }}
{{- if $root.Values.tls.secret }}
{{- $_ := set $own "tls_cert" "../tls/tls.crt" }}
{{- $_ := set $own "tls_key" "../tls/tls.key" }}
{{- end }}

{{- $given := dict "log_format" "json" "max_players" 5000 }}
{{- range list $root.Values.config (index . 1).config }}
{{- range $key, $value := . }}
{{- if or (hasKey $own $key) (eq $key "data") }}
{{- fail (printf "config.%s: the chart sets that itself" $key) }}
{{- end }}
{{- $_ := set $given $key $value }}
{{- end }}
{{- end }}

{{- if not (or $own.ticket_keys $given.public_without_tickets) }}
{{- fail "give secrets.ticketKeys, or config.public_without_tickets if the game's logic checks logins" }}
{{- end }}
{{- merge $own $given | toJson }}
{{- end }}

{{- define "fray.toml" -}}
{{- range $key, $value := include "fray.settings" . | fromJson }}
{{ $key }} = {{ toJson $value }}
{{- end }}
{{- end }}
