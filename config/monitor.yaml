# An example: `monitor run --config config/monitor.yaml`. docs/reference/settings.md lists every key.
# The values that are not commented out are the defaults.

tasks: [phm, crisis, adr, intake, symptoms]
fast: false
# thresholds: {phm: 0.6}
# state: /var/lib/codecomp-monitor

host: 127.0.0.1
# port: 8080

# broker: kafka://127.0.0.1:9092
topic_prefix: monitor.
kafka:
  partitions: 6
  # tls: true
  # sasl_mechanism: SCRAM-SHA-512
  # username: monitor
  # password_file: /run/secrets/kafka-password

daemon:
  batch_size: 4096
  batch_seconds: 0.05
  stall_seconds: 120
  shutdown_seconds: 20

log:
  level: info
  format: auto
