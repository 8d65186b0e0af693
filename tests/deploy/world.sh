#!/usr/bin/env bash
# deploy/world.sh starts two shards on one database, and leaves nothing behind however it ends.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || need initdb "Debian's package postgresql"

export TMPDIR="$work/a folder"
mkdir -m 755 "$TMPDIR"
chmod 711 "$work"
fray=$program
program=deploy/world.sh

expect_nothing_left() {
  for pid in "$@"; do
    if kill -0 "$pid" 2>/dev/null; then fail "process $pid is still running"; fi
  done
  same "what is left" "$(ls -A "$TMPDIR")" ""
}

start --program "$fray" --http 0 --bots 0 2>"$work/log"
same "the page's shard" "$(curl --fail --silent --show-error "$(address page)readyz")" ready

# The arena's shard does not run the meadow, so it must send this login on.
enter_meadow() {
  "$fray" bots --connect "$(address 'shards[0].listen')" --scene meadow --name ann --count 1 --seconds 0.2 >/dev/null
}
eventually "a login in the meadow" enter_meadow
saved_there() { [[ $("$fray" db list --data "$(address data)") == *" meadow "* ]]; }
eventually "its character in the database" saved_there

mapfile -t pids < <(address 'shards[].pid' && head -n 1 "$TMPDIR"/*/postgres/data/postmaster.pid)
same "the processes" "${#pids[@]}" 3
kill "$shard"
wait "$shard" || fail "it did not stop cleanly: $(<"$work/log")"
shard=
same "the shards that saved and stopped" "$(grep -c ' stopped$' "$work/log")" 2
expect_nothing_left "${pids[@]}"

if "$program" --program "$fray" --http nonsense 2>"$work/log"; then fail "a shard that cannot start went unnoticed"; fi
grep -q "the shard of arena,crypt did not start" "$work/log" || fail "it said: $(<"$work/log")"
expect_nothing_left
