# Changes to openapi.yaml that apply to the Go client alone. An operation's first parameter adds an
# argument to its Go call, which would break released programs. WithQuery sets these instead.
overlay: 1.0.0
info: { title: The Go client, version: "1" }
actions:
  - target: $.paths['/v1/experiments/{id}/qc'].get.parameters
    remove: true
  - target: $.paths['/v1/jobs/{id}/archive'].get.parameters
    remove: true
