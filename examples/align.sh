#!/bin/bash
# A pipeline step that is safe to repeat: the same STEP_ID gives the same job. Needs curl and jq.
#   align.sh SOURCE TARGET STEP_ID > matches.csv
set -euo pipefail
source=${1:?the source graph} target=${2:?the target graph} step=${3:?an id for this run of the step}
url=${ITERALIGN_URL:-http://127.0.0.1:8080}
answer=$(mktemp) headers=$(mktemp)
trap 'rm -f "$answer" "$headers"' EXIT
# From a file, so that the key is not in the list of processes.
printf '%s\n' 'Prefer: wait=30' "${ITERALIGN_KEY:+Authorization: Bearer $ITERALIGN_KEY}" >"$headers"

fail() {
    echo "$1" >&2
    exit 1
}

# Retries lost connections and passing errors such as 429 and 503, but not a refusal.
call() {
    local status
    status=$(curl --silent --show-error --retry 8 --retry-all-errors --header "@$headers" \
        --output "$answer" --write-out '%{http_code}' "$@")
    ((status < 300)) || fail "$status: $(cat "$answer")"
}

field() { jq --raw-output "$1" "$answer"; }

[[ -r $source && -r $target ]] || fail "cannot read $source or $target"
call "$url/jobs" --header "Idempotency-Key: $step" --form "source=@\"$source\"" --form "target=@\"$target\""
job=$url/jobs/$(field .id)
while [[ $(field .status) =~ queued|running ]]; do
    call "$job"
done
[[ $(field .status) == succeeded ]] || fail "$(field '.error.message // "the job was cancelled"')"
[[ $(field .summary.reliable) == true ]] || fail "not reliable: $(field .summary.advice)"
call "$job/matches?format=csv"
cat "$answer"
