{{- $database := include "fray.secret" (list . "database" "url") | required "give secrets.database: the shards of a world share PostgreSQL" }}
{{- $image := required "give image.repository: no image of fray is published" .Values.image.repository }}
{{- $mounted := dict
  "ticket-keys" (include "fray.secret" (list . "ticketKeys" "keys"))
  "admin" (include "fray.secret" (list . "admin" "token"))
  "tls" .Values.tls.secret }}

{{- range .Values.fleets }}
{{- $name := printf "%s-%s" $.Release.Name .name }}
{{- $settings := include "fray.settings" (list $ .) | fromJson }}
{{- $replicas := .replicas | default 1 }}
{{- if .autoscaler }}
{{- /* An upgrade must not undo the autoscaler's work: the shards above a lower number would all retire. */}}
{{- $replicas = lookup "agones.dev/v1" "Fleet" $.Release.Namespace $name | dig "spec" "replicas" $replicas }}
{{- end }}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ $name }}
  labels: {{- include "fray.labels" $ | nindent 4 }}
spec:
  replicas: {{ int $replicas }}
  strategy:
    type: RollingUpdate
  # Agones deletes no Allocated shard. It gives this label to those that it would have, and they empty and stop.
  allocationOverflow:
    labels:
      fray/retire: "true"
  template:
    metadata:
      labels: {{- include "fray.labels" $ | nindent 8 }}
    spec:
      # The shard advertises the node's ports of these two names.
      ports:
        - { name: listen, containerPort: 7777, protocol: TCP, portPolicy: Dynamic }
        - { name: http, containerPort: 7780, protocol: TCP, portPolicy: Dynamic }
      health: { initialDelaySeconds: 60, periodSeconds: 5, failureThreshold: 3 }
      counters:
        players: { count: 0, capacity: {{ int $settings.max_players }} }
      eviction:
        safe: {{ $.Values.pod.eviction }}
      template:
        metadata:
          labels: {{- include "fray.labels" $ | nindent 12 }}
          annotations:
            # A shard reads its config only at the start, so a change must replace it.
            checksum/config: {{ toJson $settings | sha256sum | quote }}
        spec:
          # On SIGTERM the shard saves every character.
          terminationGracePeriodSeconds: 60
          # Otherwise a Service whose name begins with fray would add variables that look like settings.
          enableServiceLinks: false
          {{- with $.Values.image.pullSecrets }}
          imagePullSecrets:
            {{- range . }}
            - name: {{ quote . }}
            {{- end }}
          {{- end }}
          {{- with $.Values.pod.nodeSelector }}
          nodeSelector: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with $.Values.pod.tolerations }}
          tolerations: {{- toYaml . | nindent 12 }}
          {{- end }}
          containers:
            - name: shard
              image: {{ printf "%s:%s" $image ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
              args: [serve, --config, /etc/fray/config/fray.toml, --json]
              env:
                - name: FRAY_DATA
                  valueFrom:
                    secretKeyRef: { name: {{ quote $database }}, key: url }
                {{- with $.Values.pod.env }}
                {{- toYaml . | nindent 16 }}
                {{- end }}
              ports:
                - { name: admin, containerPort: 8081, protocol: TCP }
              resources: {{- toYaml $.Values.pod.resources | nindent 16 }}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
              volumeMounts:
                - { name: config, mountPath: /etc/fray/config, readOnly: true }
                {{- range $volume, $secret := $mounted }}
                {{- if $secret }}
                - { name: {{ $volume }}, mountPath: /etc/fray/{{ $volume }}, readOnly: true }
                {{- end }}
                {{- end }}
          volumes:
            - { name: config, configMap: { name: {{ $name }}-config } }
            {{- range $volume, $secret := $mounted }}
            {{- if $secret }}
            - { name: {{ $volume }}, secret: { secretName: {{ quote $secret }} } }
            {{- end }}
            {{- end }}
{{- end }}
