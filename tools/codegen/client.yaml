package: api
output: api/client.gen.go
generate:
  client: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [SHA256, TSV, CSV]
