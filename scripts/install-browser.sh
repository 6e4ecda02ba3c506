#!/usr/bin/env bash
# Installs a browser for the console's tests, unless the machine has Chromium or Chrome.
set -euo pipefail

for browser in chromium chromium-browser google-chrome google-chrome-stable chrome \
	"/Applications/Chromium.app/Contents/MacOS/Chromium" \
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
	if command -v "$browser" >/dev/null; then
		exit 0
	fi
done

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if command -v apt-get >/dev/null; then
	echo "Installing Chromium" >&2
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null
elif command -v brew >/dev/null; then
	brew install --cask google-chrome
else
	echo "The console's tests need Chromium or Chrome: install one, and put it on PATH." >&2
	exit 1
fi
