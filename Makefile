TOOL := go tool -modfile=tools/go.mod

# The race detector needs a C compiler on Linux; without one the tests run plain.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: demo test build lint format generate check-generated bench postgres

demo: postgres
	go run ./cmd/dmh demo

test: postgres
	go test $(RACE) ./...

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=auto -o bin/dmh ./cmd/dmh

lint:
	go vet ./...
	$(TOOL) golangci-lint run ./...

format:
	$(TOOL) golangci-lint run --fix ./...

generate:
	go generate ./...

check-generated:
	@before=$$(cksum api/*.gen.go internal/server/*.gen.go) && go generate ./... && \
	[ "$$before" = "$$(cksum api/*.gen.go internal/server/*.gen.go)" ] || \
	{ echo "The generated code was not current: commit what make generate writes." >&2; exit 1; }
	go mod tidy -diff

# One package at a time, so that the benchmarks do not compete for cores.
bench: postgres
	go test -p 1 -run '^$$' -bench . -benchtime 3s -timeout 1h ./internal/analysis ./internal/quantile ./internal/service

postgres:
	@go run ./internal/localpg/findpg >/dev/null 2>&1 || sh scripts/install-postgres.sh
