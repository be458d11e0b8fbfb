# docker compose up --build, in this folder. Settings and secrets go in .env beside it; see docs/how-to/deploy.md.
name: codecomp-monitor

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-monitor: &monitor
  <<: *service
  build: ../..
  env_file:
    - path: .env
      required: false
  environment:
    MONITOR_BROKER: kafka:19092
  depends_on:
    kafka:
      condition: service_healthy
  # One state for all. A volume for each would outlive its worker, with posts in it that nothing expires.
  volumes: ["cache:/var/cache/monitor", "state:/var/lib/monitor"]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  mem_limit: 5g  # Half of it is for a round of retraining.
  stop_grace_period: 30s

services:
  kafka:
    <<: *service
    image: apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: STACK://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # A topic made by a client's first request would lack compaction, and labels would expire.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      start_period: 2m
      interval: 30s
      timeout: 20s

  # A worker that also reads the live source, and whose page is published. There is only ever one.
  source:
    <<: *monitor
    command: [run, --source, "${SOURCE:-bluesky}"]
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *monitor
    deploy:
      replicas: ${WORKERS:-1}

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["../prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  # Read-only and with no accounts: all that it shows is provisioned from files.
  grafana:
    <<: *service
    image: grafana/grafana:12.3.1
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/operator.json
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]

volumes:
  cache:
  kafka:
  prometheus:
  state:
