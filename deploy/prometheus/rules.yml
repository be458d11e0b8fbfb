# For workers scraped as the job `monitor`. Each alert has its section in docs/how-to/troubleshoot.md.
groups:
  - name: codecomp-monitor
    rules:
      - alert: MonitorAbsent
        expr: absent(up{job="monitor"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker answers.
          runbook: docs/how-to/troubleshoot.md#monitorabsent

      - alert: MonitorStalled
        # Over a window, as the watchdog restarts a stalled worker and its gauge then starts from zero.
        expr: max_over_time(monitor_consumer_lag[3m]) > 0 and increase(monitor_batch_size_count[3m]) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanize }} messages waiting and judges none."
          runbook: docs/how-to/troubleshoot.md#monitorstalled

      - alert: MonitorRestarting
        expr: changes(process_start_time_seconds{job="monitor"}[30m]) > 2
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 30 minutes."
          runbook: docs/how-to/troubleshoot.md#monitorrestarting

      - alert: MonitorBrokerUnreachable
        expr: monitor_broker_connected == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Kafka."
          runbook: docs/how-to/troubleshoot.md#monitorbrokerunreachable

      - alert: MonitorLagging
        expr: sum by (job) (monitor_consumer_lag) > 10000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize }} messages are waiting to be judged."
          runbook: docs/how-to/troubleshoot.md#monitorlagging

      - alert: MonitorSourceDisconnected
        expr: monitor_source_connected == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not connected to {{ $labels.source }}."
          runbook: docs/how-to/troubleshoot.md#monitorsourcedisconnected

      - alert: MonitorNoPosts
        expr: |
          time() - max by (job) (monitor_last_post_timestamp_seconds) > 600
          and max by (job) (monitor_broker_connected) == 1
          unless max by (job) (monitor_source_connected) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Connected, but no post has come for {{ $value | humanizeDuration }}."
          runbook: docs/how-to/troubleshoot.md#monitornoposts

      - alert: MonitorDeadLettersRising
        expr: |
          sum by (job, reason) (increase(monitor_dead_letters_total[10m])) > 10
          > on (job) group_left 0.01 * sum by (job) (increase(monitor_posts_read_total[10m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | printf "%.0f" }} dead letters in 10 minutes, with the reason {{ $labels.reason }}.'
          runbook: docs/how-to/troubleshoot.md#monitordeadlettersrising

      - alert: MonitorPostsUncounted
        expr: |
          sum by (job) (increase(monitor_signal_uncounted_total[30m])) > 20
          > sum by (job) (increase(monitor_signal_counted_total[30m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Most posts are left out of the signals for their time: {{ $value | printf "%.0f" }} in 30 minutes.'
          runbook: docs/how-to/troubleshoot.md#monitorpostsuncounted

      - alert: MonitorErrorsRising
        expr: increase(monitor_errors_total[10m]) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.part }} has failed {{ $value | printf "%.0f" }} times in 10 minutes on {{ $labels.instance }}.'
          runbook: docs/how-to/troubleshoot.md#monitorerrorsrising

      - alert: MonitorRetrainingFailing
        expr: sum by (job, task) (increase(monitor_retrain_failures_total[1h])) > 1.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | printf "%.0f" }} retraining rounds of {{ $labels.task }} have failed in an hour.'
          runbook: docs/how-to/troubleshoot.md#monitorretrainingfailing

      - alert: MonitorModelsDiffer
        expr: max by (job, task) (monitor_model_version) != min by (job, task) (monitor_model_version)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Only some workers serve {{ $labels.task }}-{{ $value }}."
          runbook: docs/how-to/troubleshoot.md#monitormodelsdiffer

      - alert: MonitorModelNotLoaded
        expr: monitor_model_not_loaded == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load the model that should serve {{ $labels.task }}."
          runbook: docs/how-to/troubleshoot.md#monitormodelnotloaded

      - alert: MonitorTasksDiffer
        expr: max by (job) (max_over_time(monitor_tasks_unshared[2m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Tasks that only some workers have, and that so miss posts: {{ $value }}."
          runbook: docs/how-to/troubleshoot.md#monitortasksdiffer
