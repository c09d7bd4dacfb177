#!/bin/bash
# Two species' protein networks, with BLAST's tabular output as a prior. Run make_data.py first.
set -euo pipefail

# The most right pairs, each with its probability.
iteralign align yeast.tsv human.tsv --prior blast.tsv --truth orthologs.csv \
    -o matches.csv --summary summary.json

# The highest S3, to compare with other aligners. Sequence similarity is a tenth of the objective.
iteralign align yeast.tsv human.tsv --prior blast.tsv --objective s3 --prior-weight 0.1 \
    -o matches_s3.csv --summary summary_s3.json
