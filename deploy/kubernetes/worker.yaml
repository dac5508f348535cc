apiVersion: apps/v1
kind: Deployment
metadata:
  name: dmh-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: dmh
          args: [worker, "--metrics-listen=:8080"]
          env:
            - name: DMH_DATABASE_URL
              valueFrom: { secretKeyRef: { name: dmh, key: database-url } }
            - name: DMH_DATABASE_CONNECTIONS
              value: "10" # so that seven pods fit in PostgreSQL's default of 100
          ports: [{ name: http, containerPort: 8080 }]
          # The first answer waits for the migrations.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 3 }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# A worker's cores are busy for as long as jobs wait, so their load follows the queue.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: dmh-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: dmh-worker }
  minReplicas: 1
  maxReplicas: 5 # More need a higher max_connections in PostgreSQL: see docs/operating.md.
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
