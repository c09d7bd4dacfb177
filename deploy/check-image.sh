#!/bin/bash
# Builds the Dockerfile and runs a job in the image, with no container engine and no image registry.
#
# Run it as root on Debian, with buildah, debootstrap, curl and jq installed. The bases are made from
# the machine's own Debian mirror, and the build borrows the machine's Rust toolchain. Bases and
# compiled dependencies are kept in target/image, so a second run is short.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/image
mkdir -p "$work/tmp"
# buildah keeps cache mounts under TMPDIR.
export TMPDIR=$work/tmp BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"; }

main() {
    make_bases
    build
    check
    echo "The image works."
}

make_bases() {
    if buildah inspect --type image localhost/build-base >/dev/null 2>&1; then return; fi
    local suite mirror base
    # shellcheck disable=SC1091
    suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $suite" | sed -n 1p)
    rm -rf "${work:?}/root"
    debootstrap --variant=minbase "$suite" "$work/root" "$mirror"
    base=$(buildah from scratch)
    buildah add --quiet "$base" "$work/root" /
    buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin "$base"
    buildah commit --quiet "$base" localhost/runtime-base
    buildah run "$base" sh -c 'apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev'
    buildah config --env PATH=/mnt/rust/bin:/usr/sbin:/usr/bin --env CARGO_HOME=/mnt/cargo "$base"
    buildah commit --quiet --rm "$base" localhost/build-base
    rm -rf "${work:?}/root"
}

build() {
    # The crates come through the machine's cargo, so the build itself needs no network.
    mkdir -p "$work/cargo"
    cargo vendor --locked --quiet --respect-source-config --no-delete --versioned-dirs "$work/cargo/vendor" >/dev/null
    printf '[source]\ncrates-io.replace-with = "vendor"\nvendor.directory = "/mnt/cargo/vendor"\n' \
        >"$work/cargo/config.toml"
    buildah build --pull-never --tag localhost/iteralign \
        --build-arg BUILD_IMAGE=localhost/build-base --build-arg RUNTIME_IMAGE=localhost/runtime-base \
        --volume "$(rustc --print sysroot):/mnt/rust:ro" --volume "$work/cargo:/mnt/cargo" .
}

check() {
    local config job
    config=$(buildah inspect --type image localhost/iteralign | jq .Docker.config)
    expect "the data is on a volume" jq -e '.Volumes | has("/data")' <<<"$config"
    mapfile -t serve < <(jq -r '.Entrypoint + .Cmd | .[]' <<<"$config")
    mapfile -t health < <(jq -r '.Healthcheck.Test[1:][]' <<<"$config")
    container=$(buildah from --pull-never localhost/iteralign)
    pid=
    trap '[ -z "$pid" ] || kill "$pid"; buildah rm "$container" >/dev/null' EXIT

    # As an engine does, start the volume as a copy of the image's folder.
    rm -rf "${work:?}/volume"
    cp -a "$(buildah mount "$container")/data" "$work/volume"
    expect "the user is not root" test "$(inside id -u)" != 0
    expect "the binary has no fault points" fails inside grep -q ITERALIGN_FAULT /usr/local/bin/iteralign

    start
    expect "the health check passes" inside env ITERALIGN_LISTEN="$address" "${health[@]}"
    job=$(call /jobs -H 'Prefer: wait=60' -H 'Content-Type: application/json' -d '{
        "source": {"edges": [["a", "b"], ["b", "c"], ["c", "d"]]},
        "target": {"edges": [["w", "x"], ["x", "y"], ["y", "z"]]}, "seeds": [["a", "z"]]}')
    expect "a job succeeds" jq -e '.status == "succeeded"' <<<"$job"
    stop
    expect "the health check fails with no server" fails inside env ITERALIGN_LISTEN="$address" "${health[@]}"

    start
    expect "the result outlives the process" \
        grep '^d,w,' <<<"$(call "/jobs/$(jq -r .id <<<"$job")/matches?format=csv")"
    stop
}

inside() { buildah run --volume "$work/volume:/data" "$container" "$@"; }
call() { curl --silent --show-error --fail --noproxy '*' -H "Authorization: Bearer $key" "http://$address$1" "${@:2}"; }
fails() { ! "$@"; }

# The container shares the machine's network and process ids, so it listens on loopback and says its id.
start() {
    key=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
    : >"$work/output"
    # shellcheck disable=SC2016
    inside env ITERALIGN_LISTEN=127.0.0.1:0 ITERALIGN_API_KEYS="$key" sh -c 'echo $$; exec "$@"' sh "${serve[@]}" \
        >"$work/output" &
    runner=$!
    until address=$(sed -n 's|^Listening on http://||p' "$work/output") && [ -n "$address" ]; do
        kill -0 "$runner"
        sleep 0.1
    done
    pid=$(head -1 "$work/output")
}

stop() {
    kill -TERM "$pid"
    pid=
    expect "SIGTERM ends it with status 0" wait "$runner"
}

expect() {
    if "${@:2}" >/dev/null; then echo "ok: $1"; else echo "FAILED: $1" >&2 && exit 1; fi
}

main
