# Shards are scraped as the job "fray". docs/monitoring.md says what to do about each alert.
groups:
  - name: fray
    rules:
      - alert: FrayShardDown
        expr: up{job="fray"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: FraySavesStuck
        expr: min_over_time(fray_unsaved_characters[2m]) > 0 and increase(fray_saves_total[2m]) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has characters to save, and writes none"

      # 0.05 is the default tick, and must be the edge of a bucket.
      - alert: FrayTicksLate
        expr: |
          1 - rate(fray_tick_seconds_bucket{le="0.05"}[5m]) / ignoring (le) rate(fray_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over 1% of the ticks of {{ $labels.instance }} take more than 50 ms"

      - alert: FrayShardBusy
        expr: rate(fray_tick_seconds_sum[5m]) > 0.8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The ticks of {{ $labels.instance }} take over 80% of its time"

      - alert: FrayScriptsFailing
        expr: increase(fray_script_failures_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "A script failed in {{ $labels.scene }} on {{ $labels.instance }}"

      - alert: FrayCallsFailing
        expr: increase(fray_failed_calls_total[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Calls from {{ $labels.instance }} to services keep failing"

      - alert: FrayReloadRefused
        expr: increase(fray_refused_reloads_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refused new content"

      - alert: FrayAnimationsFailing
        expr: increase(fray_anim_failures_total[10m]) > 0 or increase(fray_anim_refusals_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} could not load an animation"

      - alert: FraySceneOverloaded
        expr: fray_shedding_level > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.scene }} on {{ $labels.instance }} is overloaded, and sheds far updates"

      - alert: FrayDestinationDown
        expr: increase(fray_travels_total{outcome="down"}[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Players on {{ $labels.instance }} cannot reach {{ $labels.scene }}"
