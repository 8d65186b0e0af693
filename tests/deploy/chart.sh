#!/usr/bin/env bash
# The Helm chart passes its linter, its parts agree, and a shard starts from the files and arguments of its pod.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
need helm "conda-forge's package kubernetes-helm"
need yq "Debian's package yq"
need openssl "Debian's package openssl"

# Helm must find no cluster, nor anything else of its user's.
export KUBECONFIG=$work/no-cluster HELM_CACHE_HOME=$work HELM_CONFIG_HOME=$work HELM_DATA_HOME=$work
chart=deploy/helm/fray
mkdir -p "$work/etc/fray/tls"
make_keys "$work/login.pub" "$work/etc/fray/tls/tls.crt" "$work/etc/fray/tls/tls.key"
values=(--values tests/deploy/values.yaml --set-file "secrets.ticketKeys.keys.login=$work/login.pub")

helm lint --strict "$chart" "${values[@]}"
helm template eu "$chart" "${values[@]}" | yq --slurp 'map(select(.))' >"$work/all.json"

# of KIND NAME FILTER
of() {
  jq --raw-output --compact-output --arg kind "$1" --arg name "$2" \
    ".[] | select(.kind == \$kind and .metadata.name == \$name) | $3" "$work/all.json"
}
server() { of Fleet eu-arena ".spec.template.spec | $1"; }
pod() { server ".template.spec | $1"; }

# refused MESSAGE FLAG...
refused() {
  if helm template eu "$chart" "${values[@]}" "${@:2}" &>"$work/refusal"; then fail "the chart took ${*:2}"; fi
  grep -qF "$1" "$work/refusal" || fail "${*:2} gave: $(<"$work/refusal")"
}
refused maxShard --set 'fleets[0].autoscaler.maxShard=3'
refused "autoscaler.spare is more" --set 'fleets[0].autoscaler.spare=1201'
refused "config.http: the chart sets that" --set config.http=0
refused "give secrets.database" --set secrets.database.url=
refused "not both" --set secrets.admin.existing=mine
if helm template eu "$chart" --values tests/deploy/values.yaml &>/dev/null; then fail "the chart needs no tickets"; fi

own=$(helm template eu "$chart" --set image.repository=game,secrets.database.existing=db,secrets.ticketKeys.existing=keys)
same "the kinds by default" "$(yq --raw-output .kind <<<"$own" | sort | xargs)" "ConfigMap Fleet FleetAutoscaler"

# The pod's volumes, as the kubelet would lay them out. The certificate's Secret is not the chart's.
while read -r volume folder; do
  mkdir -p "$work$folder"
  config=$(pod ".volumes[] | select(.name == \"$volume\") | .configMap.name")
  secret=$(pod ".volumes[] | select(.name == \"$volume\") | .secret.secretName")
  while read -r file bytes; do
    base64 --decode <<<"$bytes" >"$work$folder/$file"
  done < <(
    of ConfigMap "$config" '.data | to_entries[] | "\(.key) \(.value | @base64)"'
    of Secret "$secret" '.data | to_entries[] | "\(.key) \(.value)"'
  )
done < <(pod '.containers[0].volumeMounts[] | "\(.name) \(.mountPath)"')
mapfile -t arguments < <(pod '.containers[0].args[] | select(. != "--json")' | sed "s|^/|$work/|")

"$program" "${arguments[@]}" --print-config --json >"$work/settings.json"
setting() { jq --raw-output --compact-output ".$1.value" "$work/settings.json"; }
same agones "$(setting agones)" true
same "a fleet's own settings" "$(setting scenes) $(setting watch)" '["arena","crypt"] false'
same "the common ones" "$(setting audience) $(setting max_queued) $(setting save_every)" 'eu "west" 1000000000 12.5'
for port in listen http; do
  same "the port $port" "0.0.0.0:$(server ".ports[] | select(.name == \"$port\") | .containerPort")" "$(setting $port)"
done

same "the counter" "$(server .counters.players.capacity)" "$(setting max_players)"
same "the autoscaler" "$(of FleetAutoscaler eu-arena .spec.policy.counter)" \
  '{"key":"players","bufferSize":50,"maxCapacity":1200}'
same "the fixed fleet" "$(of Fleet eu-meadow .spec.replicas)$(of FleetAutoscaler eu-meadow .kind)" 2
same "the database" "$(of Secret "$(pod '.containers[0].env[0].valueFrom.secretKeyRef.name')" '.data.url | @base64d')" \
  postgresql://fray:s3cret@db/game
if grep -E 's3cret|horse' "$work/all.json"; then fail "a secret is outside the Secrets"; fi

scraped=$(of PodMonitor eu '.spec.podMetricsEndpoints[0].port')
same "the metrics' port" "0.0.0.0:$(pod ".containers[0].ports[] | select(.name == \"$scraped\") | .containerPort")" \
  "$(setting admin)"
same "the scraped pods" "$(of PodMonitor eu .spec.selector.matchLabels)" "$(server .template.metadata.labels)"
same "the alerts" "$(of PrometheusRule eu .spec)" "$(yq --compact-output . deploy/prometheus/alerts.yml)"
same "the dashboard" "$(of ConfigMap eu-dashboard '.data[]')" "$(<deploy/grafana/shard.json)"

# With no sidecar and no database, and on loopback.
start "${arguments[0]}" examples/arena "${arguments[@]:1}" --agones=false --data "" --listen 0 --http 0 --admin 0
check_gate "$work/etc/fray/tls/tls.crt" correct-horse-battery --audience 'eu "west"'
