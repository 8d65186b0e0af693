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

# same WHAT ACTUAL EXPECTED
same() {
  [[ $2 == "$3" ]] || fail "$1: \"$2\" should be \"$3\""
}

# eventually WHAT COMMAND...
eventually() {
  for _ in {1..600}; do
    if "${@:2}"; then return; fi
    sleep 0.1
  done
  fail "it waited in vain for $1"
}

# need COMMAND SOURCE
need() {
  command -v "$1" >/dev/null && return
  echo "skipped: this needs $1, from $2"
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

# address KEY gives that of the line that the program printed once it was ready.
address() {
  head -n 1 "$work/addresses" | jq --raw-output ".$1"
}

# make_keys TICKET_KEY CERTIFICATE TLS_KEY writes those files, and keeps the login service's private key.
make_keys() {
  openssl genpkey -algorithm ed25519 -out "$work/login.pem"
  openssl pkey -in "$work/login.pem" -pubout -out "$1"
  openssl req -x509 -newkey ed25519 -noenc -subj /CN=shard -addext subjectAltName=IP:127.0.0.1 -out "$2" -keyout "$3"
}

# check_gate CERTIFICATE TOKEN BOT_FLAG... fails unless the shard speaks TLS, takes the token and asks for tickets.
check_gate() {
  curl --fail --silent --show-error --output /dev/null --cacert "$1" --header "Authorization: Bearer $2" \
    "https://$(address admin)/admin/status"

  local bot=("$program" bots --connect "$(address listen)" --tls-ca "$1" --count 1 --seconds 0.2 "${@:3}")
  "${bot[@]}" --ticket-key "$work/login.pem"
  if "${bot[@]}"; then fail "a bot got in with no ticket"; fi
}

need curl "Debian's package curl"
need jq "Debian's package jq"
