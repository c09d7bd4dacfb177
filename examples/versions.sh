#!/bin/bash
# What was renamed and what changed between two versions of a graph. Run make_data.py first.
set -euo pipefail

iteralign align old.csv new.csv --directed --seed-equal-names -o matches.csv --diff changes.csv

echo "Renamed:"
awk -F, 'NR > 1 && $1 != $2 { print $1, "is now", $2 }' matches.csv
echo "Changed:"
cat changes.csv
