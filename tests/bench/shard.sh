# shellcheck shell=bash
# For the benchmarks to source: a shard on the first core, bots on the second, and readings of both.

export LC_ALL=C
fray=${FRAY:-$(dirname "${BASH_SOURCE[0]}")/../../build/bin/fray}
work=$(mktemp -d)
trap 'kill "${bots_pid-}" "${shard_pid-}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

on_first_core=(taskset -c 0)

# launch_shard GAME FLAG... returns once it is ready, with its addresses in $listen and $http. Its report comes on the
# descriptor $shard.
launch_shard() {
  local addresses
  exec {shard}< <(exec "${on_first_core[@]}" "$fray" serve "$1" --listen 127.0.0.1:0 --http 127.0.0.1:0 \
    --data "$work/saves" --json "${@:2}")
  shard_pid=$!
  read -r addresses <&"$shard" || return
  listen=$(jq -r .listen <<<"$addresses") http=$(jq -r .http <<<"$addresses")
}

# start_shard GAME SECONDS tcp|websocket|tls|wss
start_shard() {
  local flags=() scheme=http
  wire=()
  if [[ $3 == tls || $3 == wss ]]; then
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bench \
      -addext subjectAltName=IP:127.0.0.1 -keyout "$work/key.pem" -out "$work/cert.pem" 2>/dev/null
    flags=(--tls-cert "$work/cert.pem" --tls-key "$work/key.pem") wire=(--tls-ca "$work/cert.pem") scheme=https
  fi

  launch_shard "$1" --max-players 100000 --max-connections 100000 --seconds "$2" --log-level error "${flags[@]}"
  case $3 in
    websocket | wss) wire+=(--websocket --connect "$http") ;;
    *) wire+=(--connect "$listen") ;;
  esac
  metrics_url=$scheme://$http/metrics
}

# start_bots FLAG... returns once they are all in. Their report comes on the descriptor $bots.
start_bots() {
  local first
  exec {bots}< <(exec taskset -c 1 "$fray" bots "${wire[@]}" --name bot --json "$@")
  bots_pid=$!
  read -r first <&"$bots"
  [[ $first == '{"event":"playing"}' ]]
}

# cpu_seconds PID [system]: user and system time of all the threads of a process, or the second alone.
cpu_seconds() {
  [[ -n $1 ]] || { echo 0 && return; }
  sed 's/.*) //' "/proc/$1/stat" |
    awk -v hertz="$(getconf CLK_TCK)" -v only="${2-}" '{ printf "%.2f\n", ((only ? 0 : $12) + $13) / hertz }'
}

resident_kib() {
  awk '$1 == "VmRSS:" { print $2 }' "/proc/$shard_pid/status"
}

# One object: what the system says of the two processes, and the shard's metrics summed over their labels. Histogram
# buckets go by their bounds, as in `le_0.05`.
reading() {
  local system
  system="{at: $EPOCHREALTIME, cpu: $(cpu_seconds "$shard_pid"), bots_cpu: $(cpu_seconds "${bots_pid-}"),
    system: $(cpu_seconds "$shard_pid" system), resident: $(resident_kib)}"
  CURL_CA_BUNDLE=$work/cert.pem curl --silent --fail --noproxy '*' "$metrics_url" | jq --raw-input --null-input '
    [inputs | capture("^(?<name>\\w+)(\\{le=\"(?<le>.*)\"\\}|\\{.*\\})? (?<value>\\S+)$")]
    | reduce .[] as $line ('"$system"';
        .[if $line.le then "le_" + $line.le else $line.name end] += ($line.value | tonumber))'
}

# ticks BEFORE AFTER says how the ticks went between two readings. A percentile is the bound of its bucket.
ticks() {
  jq --null-input --argjson before "$1" --argjson after "$2" '
    def rise($name): $after[$name] - $before[$name];
    rise("fray_tick_seconds_count") as $ticks
    | def within($share):
        [$after | keys[] | select(test("^le_[0-9]") and rise(.) >= $share * $ticks) | .[3:] | tonumber * 1000] | min;
    {
      ticks_per_s: ($ticks / rise("at")),
      tick_ms_mean: (rise("fray_tick_seconds_sum") / $ticks * 1000),
      tick_ms_p99_within: within(0.99),
      tick_ms_all_within: within(1),
      shedding: $after.fray_shedding_level,
      suspicions: $after.fray_suspicions_total
    }'
}
