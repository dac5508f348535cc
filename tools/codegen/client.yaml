package: api
output: api/client.gen.go
generate:
  client: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [BED, QC, SHA256, TSV, CSV]
  overlay:
    path: tools/codegen/client.overlay.yaml
