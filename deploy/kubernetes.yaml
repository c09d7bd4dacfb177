# Two API processes and two workers on a PostgreSQL server of yours. Push the image, put its name in
# both `image` fields, and make the secret, which is kept out of this file so that no key is a known one:
#
#   kubectl create secret generic iteralign --from-literal=api-keys=$(openssl rand -hex 24) \
#     --from-literal=read-only-keys=$(openssl rand -hex 24) \
#     --from-literal=database='postgres://USER:PASSWORD@HOST/iteralign?sslmode=verify-full'
#   kubectl apply -f deploy/kubernetes.yaml
#
# Most hosted databases have a certificate authority of their own. For one of those, add
# `&sslrootcert=/etc/iteralign/ca.crt` to the URL, and first run:
#
#   kubectl create configmap iteralign-ca --from-file=ca.crt
apiVersion: v1
kind: ConfigMap
metadata:
  name: iteralign
data:
  # Three quarters of a worker's limit. The API needs it too, to refuse the jobs that no worker can run.
  ITERALIGN_JOB_MEMORY: 6GiB
  ITERALIGN_DRAIN_SECONDS: "600"
  ITERALIGN_LOG_FORMAT: json
---
apiVersion: v1
kind: Service
metadata:
  name: iteralign
spec:
  selector: {app: iteralign, role: api}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: iteralign-api
spec:
  replicas: 2
  selector:
    matchLabels: {app: iteralign, role: api}
  template:
    metadata:
      labels: {app: iteralign, role: api}
    spec:
      automountServiceAccountToken: false
      # The Service would otherwise add ITERALIGN_* variables of its own.
      enableServiceLinks: false
      volumes:
        - name: ca
          configMap: {name: iteralign-ca, optional: true}
        # For the temporary files of uploads.
        - name: data
          emptyDir: {}
      containers:
        - name: api
          image: iteralign:0.2.0
          args: [serve, --workers, "0"]
          envFrom:
            - configMapRef: {name: iteralign}
          env:
            - name: ITERALIGN_DATABASE
              valueFrom:
                secretKeyRef: {name: iteralign, key: database}
            - name: ITERALIGN_API_KEYS
              valueFrom:
                secretKeyRef: {name: iteralign, key: api-keys}
            - name: ITERALIGN_READ_ONLY_KEYS
              valueFrom:
                secretKeyRef: {name: iteralign, key: read-only-keys}
          volumeMounts:
            - {name: ca, mountPath: /etc/iteralign}
            - {name: data, mountPath: /data}
          ports:
            - {name: http, containerPort: 8080}
          # The port opens once the migrations have run.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          # Keeps answering until the Service has stopped sending requests here.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 500m, memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: iteralign-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: iteralign, role: worker}
  template:
    metadata:
      labels: {app: iteralign, role: worker}
    spec:
      # Five seconds more than ITERALIGN_DRAIN_SECONDS.
      terminationGracePeriodSeconds: 605
      automountServiceAccountToken: false
      # The Service would otherwise add ITERALIGN_* variables of its own.
      enableServiceLinks: false
      volumes:
        - name: ca
          configMap: {name: iteralign-ca, optional: true}
      containers:
        - name: worker
          image: iteralign:0.2.0
          args: [worker, --threads, "2", --metrics-listen, "0.0.0.0:8080"]
          envFrom:
            - configMapRef: {name: iteralign}
          env:
            - name: ITERALIGN_DATABASE
              valueFrom:
                secretKeyRef: {name: iteralign, key: database}
            - name: ITERALIGN_READ_ONLY_KEYS
              valueFrom:
                secretKeyRef: {name: iteralign, key: read-only-keys}
          volumeMounts:
            - {name: ca, mountPath: /etc/iteralign}
          ports:
            - {name: http, containerPort: 8080}
          # The port opens once the migrations have run.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
