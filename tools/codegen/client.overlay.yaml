# Changes to openapi.yaml that apply to the Go client alone.
overlay: 1.0.0
info: { title: The Go client, version: "1" }
actions:
  - description: An operation's first parameter adds an argument to its Go call, which would break the programs that use it.
    target: $.paths['/v1/experiments/{id}/qc'].get.parameters
    remove: true
