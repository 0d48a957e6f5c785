# For the cluster's default controller. docs/operating/hosting.md lists what to set on it.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: carryover
spec:
  tls:
    - hosts: [carryover.example]
      secretName: carryover-tls
  rules:
    - host: carryover.example
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: carryover
                port: { name: http }
