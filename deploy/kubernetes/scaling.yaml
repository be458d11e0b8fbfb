# Needs KEDA, which reads the group's lag from Kafka and adds a worker for every `lagThreshold` posts waiting.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: codecomp-monitor-worker
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: StatefulSet
    name: codecomp-monitor-worker
  minReplicaCount: 1
  # With the source's pod, one for each of the six partitions. More would be idle.
  maxReplicaCount: 5
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change costs a rebalance, and a new worker has to load its models first.
        scaleUp: {stabilizationWindowSeconds: 120}
        scaleDown: {stabilizationWindowSeconds: 900}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: kafka.kafka.svc:9092
        consumerGroup: monitor.workers
        topic: monitor.posts
        lagThreshold: "5000"
        offsetResetPolicy: earliest
