# kubectl create secret generic dmh --from-literal=admin-key=… \
#   --from-literal=database-url="postgres://…"
# kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml]
images:
  - name: dmh
    newName: registry.example.org/dmh # where you pushed the Dockerfile's image
    newTag: "1"
