# In each case the shard "bad" must raise the alert, and "good", which comes close, must not. A sample is a minute.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A shard that stays away is down, and one that restarts is not
    interval: 1m
    input_series:
      - { series: 'up{job="fray", instance="bad"}', values: 1 0 0 0 }
      - { series: 'up{job="fray", instance="good"}', values: 1 1 1 0 }
      - { series: 'up{job="other", instance="good"}', values: 0 0 0 0 }
    alert_rule_test:
      - alertname: FrayShardDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: critical, job: fray }
            exp_annotations: { summary: "bad does not answer" }

  - name: Saves are stuck only if some wait and none is written
    interval: 1m
    input_series:
      - { series: 'fray_unsaved_characters{instance="bad"}', values: 3x4 }
      - { series: 'fray_saves_total{instance="bad"}', values: 9x4 }
      - { series: 'fray_unsaved_characters{instance="good"}', values: 3x4 }
      - { series: 'fray_saves_total{instance="good"}', values: 0+50x4 }
      - { series: 'fray_unsaved_characters{instance="empty"}', values: 0x4 }
      - { series: 'fray_saves_total{instance="empty"}', values: 9x4 }
    alert_rule_test:
      - alertname: FraySavesStuck
        eval_time: 4m
        exp_alerts:
          - exp_labels: { instance: bad, severity: critical }
            exp_annotations: { summary: "bad has characters to save, and writes none" }

  - name: Two late ticks in a hundred are too many, and one in two hundred is not
    interval: 1m
    input_series:
      - { series: 'fray_tick_seconds_count{instance="bad"}', values: 0+1200x10 }
      - { series: 'fray_tick_seconds_bucket{instance="bad", le="0.05"}', values: 0+1176x10 }
      - { series: 'fray_tick_seconds_count{instance="good"}', values: 0+1200x10 }
      - { series: 'fray_tick_seconds_bucket{instance="good", le="0.05"}', values: 0+1194x10 }
    alert_rule_test:
      - alertname: FrayTicksLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "Over 1% of the ticks of bad take more than 50 ms" }

  - name: Ticking for 54 s a minute is busy, and for 42 s is not
    interval: 1m
    input_series:
      - { series: 'fray_tick_seconds_sum{instance="bad"}', values: 0+54x20 }
      - { series: 'fray_tick_seconds_sum{instance="good"}', values: 0+42x20 }
    alert_rule_test:
      - alertname: FrayShardBusy
        eval_time: 20m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "The ticks of bad take over 80% of its time" }

  - name: A script's failure is news for ten minutes
    interval: 1m
    input_series:
      - { series: 'fray_script_failures_total{instance="bad", scene="keep"}', values: 0x12 1x2 }
      - { series: 'fray_script_failures_total{instance="good", scene="keep"}', values: 0 1x14 }
    alert_rule_test:
      - alertname: FrayScriptsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning, scene: keep }
            exp_annotations: { summary: "A script failed in keep on bad" }

  - name: One failed call is not an outage
    interval: 1m
    input_series:
      - { series: 'fray_failed_calls_total{instance="bad"}', values: 0+4x10 }
      - { series: 'fray_failed_calls_total{instance="good"}', values: 0x9 1 }
    alert_rule_test:
      - alertname: FrayCallsFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "Calls from bad to services keep failing" }

  - name: A refused reload is reported, and a restart is not
    interval: 1m
    input_series:
      - { series: 'fray_refused_reloads_total{instance="bad"}', values: 0 0 1 1 }
      - { series: 'fray_refused_reloads_total{instance="good"}', values: 2 2 0 0 }
    alert_rule_test:
      - alertname: FrayReloadRefused
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "bad refused new content" }

  - name: An animation that fails to load is reported
    interval: 1m
    input_series:
      - { series: 'fray_anim_failures_total{instance="bad"}', values: 0 0 1 1 }
      - { series: 'fray_anim_failures_total{instance="good"}', values: 1x3 }
    alert_rule_test:
      - alertname: FrayAnimationsFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "bad could not load an animation" }

  - name: So is one that finds no descriptor
    interval: 1m
    input_series:
      - { series: 'fray_anim_refusals_total{instance="bad"}', values: 0 0 1 1 }
      - { series: 'fray_anim_refusals_total{instance="good"}', values: 1x3 }
    alert_rule_test:
      - alertname: FrayAnimationsFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations: { summary: "bad could not load an animation" }

  - name: A scene that goes on shedding is overloaded, and one that sheds for a moment is not
    interval: 1m
    input_series:
      - { series: 'fray_shedding_level{instance="bad", scene="siege"}', values: 0 1 2 1 }
      - { series: 'fray_shedding_level{instance="good", scene="siege"}', values: 0 2 0 1 }
    alert_rule_test:
      - alertname: FraySceneOverloaded
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning, scene: siege }
            exp_annotations: { summary: "siege on bad is overloaded, and sheds far updates" }

  - name: A destination that is down is reported, and one that is full is not
    interval: 1m
    input_series:
      - { series: 'fray_travels_total{instance="bad", scene="keep", outcome="down"}', values: 0 0 1 1 }
      - { series: 'fray_travels_total{instance="good", scene="keep", outcome="full"}', values: 0 0 9 9 }
    alert_rule_test:
      - alertname: FrayDestinationDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning, scene: keep, outcome: down }
            exp_annotations: { summary: "Players on bad cannot reach keep" }
