#!/bin/sh
# Builds orders under the gate, and the models that read it only if it passes. Arguments go to dbt.
set -eu
cd "$(dirname "$0")"
dqgate run --node orders -- dbt run --select +orders "$@"
dbt run --select orders+ --exclude orders "$@"
