apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: carryover
spec:
  maxUnavailable: 1
  # While the database is down no pod is ready, and that should not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: carryover
