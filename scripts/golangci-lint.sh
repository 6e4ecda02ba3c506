#!/usr/bin/env bash
# Runs the pinned golangci-lint, which is built into the user's cache on first use.
set -euo pipefail

version=v2.16.0
# The linter cannot read code that is newer than the Go that built it, so it is built with the project's.
toolchain=$(go env GOVERSION)
home=${XDG_CACHE_HOME:-$HOME/.cache}/dqgate/golangci-lint-$version-$toolchain

if [ ! -x "$home/golangci-lint" ]; then
	echo "Building golangci-lint $version into $home" >&2
	GOBIN=$home "$(go env GOROOT)/bin/go" install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"
fi
exec "$home/golangci-lint" "$@"
