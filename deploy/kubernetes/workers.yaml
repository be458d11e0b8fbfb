# No `replicas`, as scaling.yaml sets them. Without KEDA there is one until `kubectl scale`.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: codecomp-monitor-worker
spec:
  serviceName: codecomp-monitor
  podManagementPolicy: Parallel
  # A volume left behind would keep posts past their retention, and past their deletion.
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Delete}
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: codecomp-monitor
      app.kubernetes.io/component: worker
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
          args: [run]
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
