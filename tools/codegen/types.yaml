package: api
output: api/types.gen.go
generate:
  models: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [BED, QC, SHA256, TSV, CSV]
