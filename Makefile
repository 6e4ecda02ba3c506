# PACKAGES narrows the Go part of test and lint; BENCH_FLAGS goes to the benchmark (try BENCH_FLAGS=-h).
PACKAGES ?= ./...
BENCH_FLAGS ?=
WITH_SERVERS = go run ./internal/testengine/withservers --

.PHONY: build test test-go test-python lint lint-go lint-python bench dist

build:
	go build -o bin/dqgate ./cmd/dqgate

test: test-go test-python

# The servers are outside what Go's test cache can see, hence -count=1.
test-go:
	scripts/install-browser.sh
	$(WITH_SERVERS) go test -count=1 -timeout=30m $(PACKAGES)

test-python: build
	DQGATE_BIN="$(CURDIR)/bin/dqgate" integrations/python/check.sh test

lint: lint-go lint-python

lint-go:
	scripts/golangci-lint.sh run $(PACKAGES)
	go vet $(PACKAGES)

lint-python:
	integrations/python/check.sh lint

bench:
	go run ./internal/bench $(BENCH_FLAGS)

dist:
	scripts/dist.sh
