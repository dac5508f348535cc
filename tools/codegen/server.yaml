package: server
output: internal/server/routes.gen.go
generate:
  chi-server: true
  strict-server: true
additional-imports:
  - package: dmh/api
    alias: .
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [BED, QC, SHA256, TSV, CSV]
