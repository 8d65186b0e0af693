#!/usr/bin/env bash
# A shard's metrics, the alert rules and the dashboard are well formed, and agree.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
need promtool "Debian's package prometheus"

promtool check config deploy/prometheus/prometheus.yml
promtool check rules deploy/prometheus/alerts.yml
promtool test rules tests/deploy/alerts_test.yml

# The dashboard's queries are parsed as rules.
jq '{groups: [{name: "dashboard", rules: [.panels[].targets[].expr | sub("\\$__rate_interval"; "1m"; "g")]
  | to_entries | map({record: "query_\(.key)", expr: .value})}]}' deploy/grafana/shard.json >"$work/queries.yml"
promtool check rules "$work/queries.yml"

start serve examples/arena --listen 127.0.0.1:0 --http 127.0.0.1:0 --data "$work/saves"
curl --fail --silent --show-error "http://$(address admin)/metrics" >"$work/metrics"
promtool check metrics <"$work/metrics"

named=$(grep -ohE '\b(fray|process)_[a-z_]+(\{le="[^"]*"\})?' deploy/prometheus/alerts.yml deploy/grafana/shard.json)
while read -r metric; do
  grep -q "^${metric}[{ ]" "$work/metrics" || fail "the shard has no metric $metric"
done <<<"$named"
