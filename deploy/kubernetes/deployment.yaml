apiVersion: apps/v1
kind: Deployment
metadata:
  name: carryover
  labels: &labels
    app.kubernetes.io/name: carryover
spec:
  replicas: 2
  minReadySeconds: 5
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # Or the Service would add variables of its own that start with CARRYOVER_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: carryover
          image: carryover
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: carryover }
            - secretRef: { name: carryover }
          env:
            - { name: CARRYOVER_LISTEN, value: "0.0.0.0:8080" }
            - { name: CARRYOVER_METRICS_LISTEN, value: "0.0.0.0:9090" }
            - { name: CARRYOVER_DATA_DIR, value: /data }
            # Named, so that a pod cannot start without them and make up its own.
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: carryover, key: DATABASE_URL }
            - name: CARRYOVER_SECRET
              valueFrom:
                secretKeyRef: { name: carryover, key: CARRYOVER_SECRET }
          # It listens only once it has migrated, which may take up to five minutes.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          # Not /readyz: a restart does not bring a database back.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # It keeps serving until the ingress has heard that it is going.
            preStop:
              sleep: { seconds: 10 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            # Twice what it needs under the heaviest load that has been tried.
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: imports, mountPath: /data }
            - { name: database-ca, mountPath: /etc/database-ca, readOnly: true }
      volumes:
        - name: imports
          emptyDir: { sizeLimit: 4Gi }
        - name: database-ca
          configMap: { name: database-ca, optional: true }
