#!/usr/bin/env bash
# The image's config file, with compose.yml's variables, starts a shard that has tickets and a token, at the ports published.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
need yq "Debian's package yq"

mkdir -p "$work/run/secrets"
ln -s "$PWD/examples/arena" "$work/game"
for secret in $(yq --raw-output '.services.shard.secrets[]' deploy/compose.yml); do
  printf '%s-%032d' "$secret" 0 >"$work/run/secrets/$secret"
done
while IFS='=' read -r name path; do
  export "$name=$work$path"
done < <(yq --raw-output '.services.shard.environment | to_entries[] | "\(.key)=\(.value)"' deploy/compose.yml)

ports=$("$program" serve --config deploy/container.toml --print-config --json |
  jq --raw-output '[.listen, .http, .admin] | map(.value | ltrimstr("0.0.0.0:")) | join(" ")')
same "the ports" "$(yq --raw-output '.services.shard.ports | map(split(":")[-1]) | join(" ")' deploy/compose.yml)" "$ports"

start serve --config deploy/container.toml --data "$work/saves" --listen 0 --http 0 --admin 0
curl --fail --silent --show-error --output /dev/null \
  --header "Authorization: Bearer $(<"$work/run/secrets/admin-token")" "http://$(address admin)/admin/status"
"$program" bots --connect "$(address listen)" --count 1 --seconds 0.2 --ticket-key "$work/run/secrets/ticket-key"
