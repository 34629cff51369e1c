# The three services, the explorer, a Prefect server and a worker, on CPUs. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: polyseme

resources:
  - namespace.yaml
  - volumes.yaml
  - embedder.yaml
  - analyzer.yaml
  - generator.yaml
  - explorer.yaml
  - prefect.yaml
  - worker.yaml
  - network-policies.yaml

labels:
  - pairs:
      app.kubernetes.io/part-of: polyseme
    includeTemplates: true

patches:
  - path: every-grpc-service.yaml
    target:
      kind: Deployment
      labelSelector: app.kubernetes.io/component=grpc-service
  - path: every-pod.yaml
    target:
      kind: Deployment

# Empty, so that there is no default. No pod starts until your own kustomization merges in
# POLYSEME_TOKEN and PREFECT_API_AUTH_STRING.
secretGenerator:
  - name: credentials

configMapGenerator:
  - name: prefect-client
    literals:
      - PREFECT_API_URL=http://prefect:4200/api
  - name: addresses
    literals:
      - POLYSEME_ANALYZER=analyzer:50052
      - POLYSEME_EMBEDDER=embedder:50051
      - POLYSEME_GENERATOR=generator:50053
