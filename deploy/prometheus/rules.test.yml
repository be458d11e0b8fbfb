# promtool test rules rules.test.yml. Each case holds the fault beside something like it that must stay quiet.
rule_files: [rules.yml]

tests:
  - name: absence is reported once the last worker has gone
    interval: 1m
    input_series:
      - {series: 'up{job="monitor", instance="a"}', values: 0x30}
      - {series: 'up{job="monitor", instance="b"}', values: 1x10 stale}
    alert_rule_test:
      - {alertname: MonitorAbsent, eval_time: 14m}
      - alertname: MonitorAbsent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No worker answers.
              runbook: docs/how-to/troubleshoot.md#monitorabsent

  - name: a stall is reported through restarts, and a busy or idle worker is not
    interval: 1m
    input_series:
      - {series: 'monitor_consumer_lag{instance="stuck"}', values: 900 900 0 900 900 0 900 900 0 900 900}
      - {series: 'monitor_batch_size_count{instance="stuck"}', values: 40 40 0x8}
      - {series: 'monitor_consumer_lag{instance="busy"}', values: 900x10}
      - {series: 'monitor_batch_size_count{instance="busy"}', values: 0+50x10}
      - {series: 'monitor_consumer_lag{instance="idle"}', values: 0x10}
      - {series: 'monitor_batch_size_count{instance="idle"}', values: 40x10}
    alert_rule_test:
      - {alertname: MonitorStalled, eval_time: 4m}
      - alertname: MonitorStalled
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: stuck}
            exp_annotations:
              summary: stuck has 900 messages waiting and judges none.
              runbook: docs/how-to/troubleshoot.md#monitorstalled

  - name: a crash loop is reported, and one restart is not
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="monitor", instance="loop"}', values: 1x2 2x2 3x2 4x5}
      - {series: 'process_start_time_seconds{job="monitor", instance="upgraded"}', values: 1x5 2x9}
    alert_rule_test:
      - alertname: MonitorRestarting
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: monitor, instance: loop}
            exp_annotations:
              summary: loop has restarted 3 times in 30 minutes.
              runbook: docs/how-to/troubleshoot.md#monitorrestarting

  - name: a lost broker or source is reported, and a short break is not
    interval: 1m
    input_series:
      - {series: 'monitor_broker_connected{instance="cut"}', values: 0x6}
      - {series: 'monitor_broker_connected{instance="blip"}', values: 1x4 0 0}
      - {series: 'monitor_source_connected{instance="cut", source="bluesky"}', values: 0x6}
      - {series: 'monitor_source_connected{instance="blip", source="x"}', values: 1x4 0 0}
    alert_rule_test:
      - alertname: MonitorBrokerUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: cut}
            exp_annotations:
              summary: cut cannot reach Kafka.
              runbook: docs/how-to/troubleshoot.md#monitorbrokerunreachable
      - alertname: MonitorSourceDisconnected
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: cut, source: bluesky}
            exp_annotations:
              summary: cut is not connected to bluesky.
              runbook: docs/how-to/troubleshoot.md#monitorsourcedisconnected

  - name: lag is summed over the workers, and a burst that clears is not reported
    interval: 1m
    input_series:
      - {series: 'monitor_consumer_lag{job="behind", instance="a"}', values: 6000x16}
      - {series: 'monitor_consumer_lag{job="behind", instance="b"}', values: 6000x16}
      - {series: 'monitor_consumer_lag{job="burst", instance="c"}', values: 80000-5000x16}
    alert_rule_test:
      - alertname: MonitorLagging
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: behind}
            exp_annotations:
              summary: 12k messages are waiting to be judged.
              runbook: docs/how-to/troubleshoot.md#monitorlagging

  - name: silence is reported when connected, and not for an idle worker or a lost connection
    interval: 1m
    input_series:
      - {series: 'monitor_last_post_timestamp_seconds{job="silent"}', values: 0x20}
      - {series: 'monitor_broker_connected{job="silent"}', values: 1x20}
      - {series: 'monitor_source_connected{job="silent"}', values: 1x20}
      - {series: 'monitor_last_post_timestamp_seconds{job="ingested"}', values: 0x20}
      - {series: 'monitor_broker_connected{job="ingested"}', values: 1x20}
      - {series: 'monitor_last_post_timestamp_seconds{job="flowing", instance="busy"}', values: 0+60x20}
      - {series: 'monitor_last_post_timestamp_seconds{job="flowing", instance="idle"}', values: 0x20}
      - {series: 'monitor_broker_connected{job="flowing"}', values: 1x20}
      - {series: 'monitor_last_post_timestamp_seconds{job="cut"}', values: 0x20}
      - {series: 'monitor_broker_connected{job="cut"}', values: 1x20}
      - {series: 'monitor_source_connected{job="cut"}', values: 0x20}
    alert_rule_test:
      - {alertname: MonitorNoPosts, eval_time: 14m}
      - alertname: MonitorNoPosts
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: silent}
            exp_annotations: &silence
              summary: Connected, but no post has come for 20m 0s.
              runbook: docs/how-to/troubleshoot.md#monitornoposts
          - exp_labels: {severity: critical, job: ingested}
            exp_annotations: *silence

  - name: dead letters are reported by their share of the traffic, even with no readable post
    interval: 1m
    input_series:
      - {series: 'monitor_dead_letters_total{job="broken", reason="bad_json"}', values: 0+50x30}
      - {series: 'monitor_posts_read_total{job="broken"}', values: 0x30}
      - {series: 'monitor_dead_letters_total{job="busy", reason="bad_json"}', values: 0+50x30}
      - {series: 'monitor_posts_read_total{job="busy"}', values: 0+9000x30}
      - {series: 'monitor_dead_letters_total{job="quiet", reason="bad_json"}', values: 0+0.5x30}
      - {series: 'monitor_posts_read_total{job="quiet"}', values: 0+1x30}
    alert_rule_test:
      - alertname: MonitorDeadLettersRising
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: broken, reason: bad_json}
            exp_annotations:
              summary: 500 dead letters in 10 minutes, with the reason bad_json.
              runbook: docs/how-to/troubleshoot.md#monitordeadlettersrising

  - name: errors that go on are reported, and a few are not
    interval: 1m
    input_series:
      - {series: 'monitor_errors_total{instance="a", part="state"}', values: 0+30x25}
      - {series: 'monitor_errors_total{instance="a", part="broker"}', values: 0x15 3x9}
    alert_rule_test:
      - alertname: MonitorErrorsRising
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, part: state}
            exp_annotations:
              summary: state has failed 300 times in 10 minutes on a.
              runbook: docs/how-to/troubleshoot.md#monitorerrorsrising

  - name: failed rounds are summed over the workers, and a single one is not reported
    interval: 1m
    input_series:
      - {series: 'monitor_retrain_failures_total{task="phm", instance="a"}', values: 0x59 1x60}
      - {series: 'monitor_retrain_failures_total{task="phm", instance="b"}', values: 0x74 1x45}
      - {series: 'monitor_retrain_failures_total{task="adr", instance="a"}', values: 0x59 1x60}
    alert_rule_test:
      - alertname: MonitorRetrainingFailing
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, task: phm}
            exp_annotations:
              summary: 2 retraining rounds of phm have failed in an hour.
              runbook: docs/how-to/troubleshoot.md#monitorretrainingfailing

  - name: a worker left on an old model is reported, and a promotion under way is not
    interval: 1m
    input_series:
      - {series: 'monitor_model_version{task="phm", instance="a"}', values: 3x12}
      - {series: 'monitor_model_version{task="phm", instance="b"}', values: 2x12}
      - {series: 'monitor_model_version{task="adr", instance="a"}', values: 0x11 1}
      - {series: 'monitor_model_version{task="adr", instance="b"}', values: 0x12}
    alert_rule_test:
      - alertname: MonitorModelsDiffer
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, task: phm}
            exp_annotations:
              summary: Only some workers serve phm-3.
              runbook: docs/how-to/troubleshoot.md#monitormodelsdiffer

  - name: a model that stays unloaded is reported, and one that loads on a later try is not
    interval: 1m
    input_series:
      - {series: 'monitor_model_not_loaded{task="phm", instance="a"}', values: 1x12}
      - {series: 'monitor_model_not_loaded{task="adr", instance="a"}', values: 1x3 0x8}
    alert_rule_test:
      - alertname: MonitorModelNotLoaded
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, task: phm, instance: a}
            exp_annotations:
              summary: a cannot load the model that should serve phm.
              runbook: docs/how-to/troubleshoot.md#monitormodelnotloaded

  - name: workers with different tasks are reported, and a rolling change of tasks is not
    interval: 1m
    input_series:
      - {series: 'monitor_tasks_unshared{job="monitor", instance="a"}', values: 2x5 0 2x6}
      - {series: 'monitor_tasks_unshared{job="rolling", instance="b"}', values: 1x4 0x8}
    alert_rule_test:
      - alertname: MonitorTasksDiffer
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: monitor}
            exp_annotations:
              summary: "Tasks that only some workers have, and that so miss posts: 2."
              runbook: docs/how-to/troubleshoot.md#monitortasksdiffer

  - name: a stream whose posts are mostly left out is reported, and one with some backdated imports is not
    interval: 1m
    input_series:
      - {series: 'monitor_signal_uncounted_total{job="monitor", reason="undated"}', values: 0+6x50}
      - {series: 'monitor_signal_uncounted_total{job="monitor", reason="backdated"}', values: 0+4x50}
      - {series: 'monitor_signal_counted_total{job="monitor"}', values: 0+8x50}
      - {series: 'monitor_signal_uncounted_total{job="imports", reason="backdated"}', values: 0+50x50}
      - {series: 'monitor_signal_counted_total{job="imports"}', values: 0+900x50}
    alert_rule_test:
      - alertname: MonitorPostsUncounted
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, job: monitor}
            exp_annotations:
              summary: "Most posts are left out of the signals for their time: 300 in 30 minutes."
              runbook: docs/how-to/troubleshoot.md#monitorpostsuncounted
