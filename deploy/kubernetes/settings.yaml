# Secrets go in a Secret named codecomp-monitor, under the same kind of key; see docs/how-to/deploy.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: codecomp-monitor
data:
  # Also in scaling.yaml.
  MONITOR_BROKER: kafka.kafka.svc:9092
  # Torch would otherwise start a thread for each core of the node.
  MONITOR_ENCODER__THREADS: "2"
---
# Headless, so that its name resolves to every pod, ready or not, for Prometheus to scrape.
apiVersion: v1
kind: Service
metadata:
  name: codecomp-monitor
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: codecomp-monitor
  ports:
    - name: http
      port: 8080
