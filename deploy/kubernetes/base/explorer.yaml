# A client of the embedder and the analyzer. Its traffic is not encrypted, so no policy admits
# any pod to it: people reach it through `kubectl port-forward`, and give the token.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: explorer
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: explorer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: explorer
    spec:
      containers:
        - name: main
          image: polyseme-cpu:local
          args:
            - polyseme
            - explore
            - --host=0.0.0.0
            - --port=8770
            - --no-browser
            - --embedder=embedder:50051
            - --analyzer=analyzer:50052
            - --edits=/work/edits
          env:
            - { name: POLYSEME_TOKEN_FILE, value: /secrets/token/token }
          ports:
            - { name: http, containerPort: 8770 }
          startupProbe:
            httpGet: { port: http, path: /health }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: { port: http, path: /health }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { port: http, path: /health }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { cpu: "1", memory: 2Gi }
          volumeMounts:
            - { name: token, mountPath: /secrets/token, readOnly: true }
            - { name: work, mountPath: /work }
      volumes:
        - name: token
          secret:
            secretName: credentials
            defaultMode: 0440
            items:
              - { key: POLYSEME_TOKEN, path: token }
        - name: work
          persistentVolumeClaim:
            claimName: work
---
apiVersion: v1
kind: Service
metadata:
  name: explorer
spec:
  selector:
    app.kubernetes.io/name: explorer
  ports:
    - { name: http, port: 8770, targetPort: http }
