apiVersion: v1
kind: Service
metadata:
  name: carryover
spec:
  selector:
    app.kubernetes.io/name: carryover
  ports:
    - { name: http, port: 80, targetPort: http }
