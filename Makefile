TOOL := go tool -modfile=tools/go.mod

PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
BUILD := CGO_ENABLED=0 go build -trimpath

.PHONY: demo test build release lint format generate check-generated bench postgres

demo: postgres
	go run ./cmd/dmh demo

# .ci/run adds the race detector, which makes the tests several times slower.
TESTFLAGS ?=
test: postgres
	go test $(TESTFLAGS) -timeout 30m ./...

build:
	$(BUILD) -o bin/dmh ./cmd/dmh

release: $(PLATFORMS:%=release-%)

release-%:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -ldflags=-s -o dist/dmh-$*/dmh ./cmd/dmh
	cp -R README.md CHANGELOG.md openapi.yaml docs deploy examples dist/dmh-$*
	tar -czf dist/dmh-$*.tar.gz -C dist dmh-$*
	rm -r dist/dmh-$*

lint:
	go vet ./...
	$(TOOL) golangci-lint run ./...
	cd internal/web && npm ci --no-audit --no-fund && npm run check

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
# BENCH narrows the run, as in: make bench BENCH=MLDA
BENCH ?= .
bench: postgres
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 2s -timeout 3h ./...

postgres:
	@go run ./internal/localpg/findpg >/dev/null 2>&1 || sh scripts/install-postgres.sh
