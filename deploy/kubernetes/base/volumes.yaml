# Corpora, vectors, checkpoints and generations. Keep --max-store-gb below its size.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: store
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
---
# Hugging Face's cache, so that a model is downloaded once for all pods.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
---
# Users' corpora and results, and the labels that they give in the explorer.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: work
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
---
# Prefect's SQLite database, which needs file locks and so must not be on NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: prefect
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
