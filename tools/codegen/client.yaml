package: api
output: api/client.gen.go
generate:
  client: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [BED, SHA256, TSV, CSV]
