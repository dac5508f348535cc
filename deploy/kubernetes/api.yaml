apiVersion: apps/v1
kind: Deployment
metadata:
  name: dmh-api
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: api }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: api
          image: dmh
          args: [serve, --workers=0]
          env:
            - name: DMH_DATABASE_URL
              valueFrom: { secretKeyRef: { name: dmh, key: database-url } }
            - name: DMH_DATABASE_CONNECTIONS
              value: "10" # so that seven pods fit in PostgreSQL's default of 100
            - name: DMH_ADMIN_KEY
              valueFrom: { secretKeyRef: { name: dmh, key: admin-key } }
          ports: [{ name: http, containerPort: 8080 }]
          # The first answer waits for the migrations.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 3 }
          resources:
            requests: { cpu: "1", memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          lifecycle:
            preStop: { sleep: { seconds: 5 } } # until the Service has stopped sending requests
          volumeMounts: [{ name: spool, mountPath: /tmp }]
      volumes:
        - { name: spool, emptyDir: {} } # for zip and xlsx uploads, and sorted exports
---
apiVersion: v1
kind: Service
metadata:
  name: dmh
spec:
  selector: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: api }
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dmh-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: dmh, app.kubernetes.io/component: api }
