#!/usr/bin/env bash
# Builds dist/dqgate-VERSION-OS-ARCH.tar.gz for this platform, and proves that it runs outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

version="${VERSION:-$(git describe --tags --always --dirty)}"
name="dqgate-$version-$(go env GOOS)-$(go env GOARCH)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

mkdir -p dist "$work/$name/completions" "$work/trial"
go build -trimpath -ldflags "-s -w -X dqgate/internal/cli.version=$version" -o "$work/$name/dqgate" ./cmd/dqgate
for shell in bash zsh fish; do
  "$work/$name/dqgate" completion "$shell" >"$work/$name/completions/dqgate.$shell"
done
git ls-files -z README.md CHANGELOG.md docs examples integrations | grep -zv '_test\.go$' | tar --null -T - -cf - | tar -xf - -C "$work/$name"
tar -czf "dist/$name.tar.gz" -C "$work" "$name"

tar -xzf "dist/$name.tar.gz" -C "$work/trial"
(cd "$work/trial" && "$name/dqgate" --version && "$name/dqgate" demo >/dev/null)
echo "dist/$name.tar.gz"
