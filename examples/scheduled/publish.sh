#!/bin/sh
# Stands in for whatever reads the day's orders.
set -eu
day=${1:?usage: publish.sh YYYY-MM-DD}
cd "$(dirname "$0")"
mkdir -p published
cp "warehouse/orders/ds=$day/orders.csv" "published/$day.csv"
echo "published $day"
