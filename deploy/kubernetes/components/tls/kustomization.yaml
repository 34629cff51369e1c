# Mutual TLS between the services and their callers, on top of the token.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namespace: polyseme

# Empty: your own kustomization merges tls.crt, tls.key and ca.crt into each.
secretGenerator:
  - name: server-tls
  - name: worker-tls

patches:
  - path: grpc-service.yaml
    target:
      kind: Deployment
      labelSelector: app.kubernetes.io/component=grpc-service
  # The explorer calls the services as the worker does, with the same certificate.
  - path: worker.yaml
    target:
      kind: Deployment
      name: worker|explorer
