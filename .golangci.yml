version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - dupl
    - errchkjson
    - errorlint
    - gocognit
    - gocritic
    - godot
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - predeclared
    - revive
    - sloglint
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # Where the tests ask for equal floats, they mean the same bits.
        - require-error # A table of refusals reports every row that fails.
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These methods are documented where their interfaces are: in openapi.yaml,
      # and on table.Values.
      - path: internal/(server/|table/table\.go)
        text: "exported: exported method"

formatters:
  enable:
    - gofumpt
    - gci
  settings:
    gofumpt:
      module-path: dmh
    gci:
      sections: [standard, default, localmodule]
