#!/bin/bash
# Two knowledge graphs that share no id and no name of a relation. Run make_data.py first.
set -euo pipefail

iteralign align facts_en.csv facts_de.csv --truth same_things.csv \
    -o matches.csv --types relations.csv --summary summary.json

cat relations.csv
