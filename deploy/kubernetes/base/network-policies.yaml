# All is denied, and then each needed flow is allowed. A kubelet's probes need no policy.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grpc-services
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: grpc-service
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: worker
        - namespaceSelector:
            matchLabels:
              polyseme/calls: "true"
      ports:
        - port: 50051
        - port: 50052
        - port: 50053
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: explorer
      ports:
        - port: 50051
        - port: 50052
    - from:
        - namespaceSelector:
            matchLabels:
              polyseme/scrapes: "true"
      ports:
        - port: 9090
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: prefect
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: prefect
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: worker
      ports:
        - port: 4200
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: worker
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: worker
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: grpc-service
      ports:
        - port: 50051
        - port: 50052
        - port: 50053
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: prefect
      ports:
        - port: 4200
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: explorer
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: explorer
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: grpc-service
      ports:
        - port: 50051
        - port: 50052
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dns
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [embedder, explorer, generator, worker]
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
---
# A policy cannot name a host, so this allows HTTPS to any public address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: model-downloads
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [embedder, generator] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
      ports:
        - port: 443
