{{- range $fleet := .Values.fleets }}
{{- with .autoscaler }}
{{- $most := mul .maxShards (include "fray.settings" (list $ $fleet) | fromJson).max_players }}
{{- if gt (int .spare) (int $most) }}
{{- fail (printf "the fleet %s: autoscaler.spare is more than all its shards can hold" $fleet.name) }}
{{- end }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ $.Release.Name }}-{{ $fleet.name }}
  labels: {{- include "fray.labels" $ | nindent 4 }}
spec:
  fleetName: {{ $.Release.Name }}-{{ $fleet.name }}
  # By players, and not by a buffer of Ready shards: one traveller would make each of those Allocated.
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: {{ int .spare }}
      maxCapacity: {{ $most }}
  sync:
    type: FixedInterval
    fixedInterval: { seconds: 10 }
{{- end }}
{{- end }}
