#!/bin/sh
# Stands in for a load: writes one day of orders. 2026-03-02 lacks some emails, and 2026-03-03 repeats a key.
set -eu
day=${1:?usage: load.sh YYYY-MM-DD}
folder=$(dirname "$0")/warehouse/orders/ds=$day
mkdir -p "$folder"
awk -v day="$day" 'BEGIN {
	print "order_id,email,amount"
	for (i = 1; i <= 200; i++) {
		id = (day == "2026-03-03" && i == 200) ? 1 : i
		email = (day == "2026-03-02" && i % 10 == 0) ? "" : "buyer" i "@example.com"
		print id "," email "," i * 7 % 300
	}
}' >"$folder/orders.$$"
mv "$folder/orders.$$" "$folder/orders.csv"
echo "loaded $day"
