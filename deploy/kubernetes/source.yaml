# A worker that also reads the live source. Its volume keeps the cursor, so there is only ever one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: codecomp-monitor-source
spec:
  serviceName: codecomp-monitor
  replicas: 1
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: codecomp-monitor
      app.kubernetes.io/component: source
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: monitor
          image: codecomp-monitor:1.1.0
          args: [run, --source, bluesky]
          envFrom:
            - configMapRef: {name: codecomp-monitor}
            - secretRef: {name: codecomp-monitor, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          # Ten minutes, as the first start downloads the encoder.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 5Gi}  # Half of it is for a round of retraining.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, subPath: state, mountPath: /var/lib/monitor}
            - {name: data, subPath: cache, mountPath: /var/cache/monitor}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
