# every-grpc-service.yaml and every-pod.yaml add the probes, the store, the token and the hardening.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: generator
  labels:
    app.kubernetes.io/component: grpc-service
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: generator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: generator
        app.kubernetes.io/component: grpc-service
    spec:
      containers:
        - name: main
          image: polyseme-cpu:local
          args:
            - polyseme
            - serve
            - generator
            - --host=0.0.0.0
            - --port=50053
            - --health-port=50060
            - --metrics-port=9090
            - --token-file=/secrets/token/token
            - --log-format=json
            - --grace=45
            - --max-store-gb=90
            - --allow-model=HuggingFaceTB/SmolLM2-360M-Instruct
            - --allow-model=MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
            - --allow-model=MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
            - --allow-model=google/flan-t5-base
          ports:
            - { name: grpc, containerPort: 50053 }
          resources:
            # Its two models hold 3.1 GB, and a full batch of short sentences peaks at 3.6 GB
            # (docs/load.md). The limit is for longer sentences and large requests.
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "4", memory: 8Gi }
          volumeMounts:
            - { name: models, mountPath: /models }
      volumes:
        - name: models
          persistentVolumeClaim:
            claimName: models
---
# Headless: the name gives every ready pod's address, and clients spread their calls over them.
apiVersion: v1
kind: Service
metadata:
  name: generator
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: generator
  ports:
    - { name: grpc, port: 50053, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: generator
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: generator }
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 75 }
  behavior:
    # The pod that goes may be the busy one, so wait for a long calm.
    scaleDown:
      stabilizationWindowSeconds: 900
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: generator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: generator
