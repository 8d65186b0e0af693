#!/usr/bin/env bash
# What the tests of deploy/ share. Each runs at the top of the checkout, and takes the program as its argument.
set -euo pipefail

program=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d)
shard=
trap '[[ -z $shard ]] || { kill "$shard"; wait "$shard"; }; rm -rf "$work"' EXIT

fail() {
  echo "$*" >&2
  exit 1
}

# need COMMAND PACKAGE
need() {
  command -v "$1" >/dev/null && return
  echo "skipped: this needs $1, from Debian's package $2"
  exit 77
}

# start ARGUMENT... runs the program until the test ends.
start() {
  "$program" "$@" --json >"$work/addresses" &
  shard=$!
  for _ in {1..600}; do
    if [[ -s $work/addresses ]]; then return; fi
    kill -0 "$shard" || break
    sleep 0.1
  done
  fail "the shard did not start"
}

# address listen|http|admin
address() {
  head -n 1 "$work/addresses" | jq --raw-output ".$1"
}

need curl curl
need jq jq
