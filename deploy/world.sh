#!/usr/bin/env bash
# A world on this machine: PostgreSQL and two shards of the example game, with a portal between them. The database is on
# a Unix socket in a temporary folder and the shards are on loopback. Nothing outlasts the script.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program=$ROOT/build/bin/fray
http=127.0.0.1:8080
bots=20
json=false
serve_flags=()

usage() {
  cat <<'END'
Usage: deploy/world.sh [FLAG...] [-- FLAG...]

  --program FILE   the fray to run; by default build/bin/fray
  --http ADDR      where the page is; by default 127.0.0.1:8080. With 0 it is a free port, as all the others are
  --bots N         how many play in the arena; by default 20
  --json           once ready, print one object: page, data, and for each shard its scenes, listen, http and pid

Flags after -- go to both shards. PostgreSQL is looked for in FRAY_POSTGRES_BIN, in Debian's folders and on PATH.
END
}

fail() {
  echo "world: $*" >&2
  exit 1
}

wrong_usage() {
  echo "world: $*" >&2
  usage >&2
  exit 2
}

read_flags() {
  while (($# > 0)); do
    case $1 in
      --program=* | --http=* | --bots=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      --program | --http | --bots)
        (($# > 1)) || wrong_usage "$1 needs a value"
        printf -v "${1#--}" %s "$2"
        shift 2
        ;;
      --json) json=true && shift ;;
      --) serve_flags=("${@:2}") && break ;;
      -h | --help) usage && exit ;;
      *) wrong_usage "there is no flag $1" ;;
    esac
  done
  [[ $bots =~ ^(0|[1-9][0-9]*)$ ]] || wrong_usage "--bots: \"$bots\" is not a whole number"
  command -v "$program" >/dev/null || fail "there is no program $program: run ./run.sh build, or give --program"
}

find_postgres() {
  local folder
  for folder in "${FRAY_POSTGRES_BIN:-}" /usr/lib/postgresql/*/bin "$(dirname "$(command -v initdb || echo /)")"; do
    if [[ -x $folder/initdb ]]; then echo "$folder" && return; fi
  done
  fail "PostgreSQL's server is not installed: it is Debian's package postgresql"
}

# Settings that were meant for a real database or shard must not reach these.
forget_settings() {
  local name
  for name in "${!PG@}" "${!FRAY_@}"; do
    [[ $name == FRAY_ADMIN_TOKEN ]] || unset "$name"
  done
}

url_encoded() {
  local LC_ALL=C index letter
  for ((index = 0; index < ${#1}; index++)); do
    letter=${1:index:1}
    if [[ $letter == [A-Za-z0-9/._-] ]]; then printf %s "$letter"; else printf %%%02X "'$letter"; fi
  done
}

# Each child has a session of its own, so that Ctrl-C reaches only this script, which stops them in order. Should the
# script be killed, the kernel sends them SIGTERM.
CHILD=(setsid setpriv --pdeathsig TERM)
database='' crowd='' work=''
shards=() announced=()

running() {
  [[ $'\n'$(jobs -pr)$'\n' == *$'\n'$1$'\n'* ]]
}

# stop SIGNAL PID... fails if one of them does.
stop() {
  local pid status=0
  for pid in "${@:2}"; do
    if running "$pid"; then kill "-$1" "$pid" || true; fi
  done
  for pid in "${@:2}"; do wait "$pid" || status=1; done
  return "$status"
}

clean_up() {
  local status=$?
  trap '' INT TERM HUP PIPE
  if [[ -n $crowd ]]; then stop TERM "$crowd" || true; fi
  # The shards save their characters, so the database goes last.
  stop TERM "${shards[@]}" || status=1
  if [[ -n $database ]]; then stop INT "$database" || true; fi
  if [[ -n $work ]]; then rm -rf "$work"; fi
  exit "$status"
}

# await PID WHAT COMMAND... repeats the command until it succeeds, while that process runs.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:3}"; do
    if ! running "$1" || ((SECONDS > deadline)); then
      [[ $1 != "$database" ]] || cat "$work/postgres.log" >&2
      fail "$2 did not start"
    fi
    sleep 0.1
  done
}

start_database() {
  local folder=$work/postgres user=()
  mkdir -m 700 "$folder"
  # PostgreSQL refuses to run as root.
  if ((EUID == 0)); then
    chmod 711 "$work"
    chown nobody: "$folder"
    user=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi

  if ! "${CHILD[@]}" "${user[@]}" env -C "$folder" "$postgres/initdb" --pgdata=data --username=fray --auth=trust \
    --no-sync --no-locale --encoding=UTF8 &>"$work/postgres.log"; then
    cat "$work/postgres.log" >&2
    fail "PostgreSQL could not make a database in $folder: set TMPDIR to a folder that any user can enter"
  fi
  "${CHILD[@]}" "${user[@]}" env -C "$folder" "$postgres/postgres" -D data -k "\"$folder\"" --port=5432 \
    --listen_addresses= &>"$work/postgres.log" &
  database=$!

  export FRAY_DATA
  FRAY_DATA="postgresql://fray@/postgres?port=5432&host=$(url_encoded "$folder")"
  await "$database" PostgreSQL "$postgres/pg_isready" --quiet --dbname="$FRAY_DATA"
}

# start_shard SCENES HTTP
start_shard() {
  local output=$work/${#shards[@]}.json
  "${CHILD[@]}" "$program" serve "$ROOT/examples/arena" --scenes "$1" --listen 0 --http "$2" --json \
    "${serve_flags[@]}" >"$output" &
  shards+=($!)
  await "${shards[-1]}" "the shard of $1" test -s "$output"
  announced+=("{\"scenes\":\"$1\",\"pid\":${shards[-1]},$(head -n 1 "$output" | cut -c 2-)")
}

# address SHARD listen|http
address() {
  [[ ${announced[$1]} =~ \"$2\":\ *\"([^\"]+)\" ]]
  echo "${BASH_REMATCH[1]}"
}

announce() {
  local page
  page=http://$(address 0 http)/
  if $json; then
    echo "{\"page\":\"$page\",\"data\":\"$FRAY_DATA\",\"shards\":[${announced[0]},${announced[1]}]}"
    return
  fi

  cat <<END

A world of two shards is running. Ctrl-C stops it, and removes its database.

    Open $page
    Walk into the wide portal behind the blue camp: the meadow is on the other shard.

    arena, crypt   process ${shards[0]}, at $(address 0 http)
    meadow         process ${shards[1]}, at $(address 1 http)
    characters     $program db list --data '$FRAY_DATA'

END
}

main() {
  read_flags "$@"
  postgres=$(find_postgres)
  forget_settings

  trap clean_up EXIT
  trap 'exit 0' INT TERM HUP
  work=$(mktemp -d -t fray-world.XXXXXX)

  start_database
  start_shard arena,crypt "$http"
  start_shard meadow 0
  # Each reads the list of shards about once a second.
  sleep 2
  if ((bots > 0)); then
    "${CHILD[@]}" "$program" bots --connect "$(address 0 listen)" --count "$bots" --seconds 1e8 --json >/dev/null &
    crowd=$!
  fi

  announce
  # The world goes on while either shard does, so that one can be killed to see what happens.
  wait "${shards[@]}" || true
}

main "$@"
