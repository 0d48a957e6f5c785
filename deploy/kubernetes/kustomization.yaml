# Carryover on a managed Postgres: see docs/operating/hosting.md, which also makes the namespace and the secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: carryover

resources:
  - deployment.yaml
  - disruption-budget.yaml
  - service.yaml
  - ingress.yaml

images:
  - name: carryover
    newName: registry.example/carryover
    newTag: "1"

# Its name ends in a hash of these, so a change replaces the pods.
configMapGenerator:
  - name: carryover
    literals:
      - CARRYOVER_PUBLIC_URL=https://carryover.example
      # The addresses that the ingress controller connects from. While it is empty, all visitors
      # count as one for rate limits.
      - CARRYOVER_TRUSTED_PROXIES=
      - CARRYOVER_LOG_FORMAT=json
