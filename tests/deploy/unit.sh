#!/usr/bin/env bash
# systemd accepts the unit with public.conf, and their command line starts a shard with tickets, TLS and a token.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
need systemd-analyze systemd
need openssl openssl

mkdir "$work/fray.service.d" "$work/ticket-keys"
sed "s|^ExecStart=fray |ExecStart=\"$program\" |" deploy/fray.service >"$work/fray.service"
cp deploy/public.conf "$work/fray.service.d"
systemd-analyze verify --recursive-errors=no "$work/fray.service"

# This folder stands for both /etc/fray and the credentials' folder.
openssl rand -hex 16 >"$work/admin-token"
openssl genpkey -algorithm ed25519 -out "$work/login.pem"
openssl pkey -in "$work/login.pem" -pubout -out "$work/ticket-keys/login"
openssl req -x509 -newkey ed25519 -noenc -subj /CN=shard -addext subjectAltName=IP:127.0.0.1 \
  -keyout "$work/tls-key" -out "$work/tls-cert"

# These lines of a unit mean the same to a shell, but for the specifiers.
text=$(cat deploy/fray.service deploy/public.conf)
while read -r credential; do
  grep -q "^LoadCredential=$credential:" <<<"$text" || fail "no credential $credential is loaded"
done < <(grep -oP '%d/\K[\w-]+' <<<"$text")
text=$(sed -E "s#%[dS]|/etc/fray#$work#g" <<<"${text//$'\\\n'/}")

eval "$(sed -n 's/^Environment=/export /p' <<<"$text")"
export GAME=examples/arena LISTEN=127.0.0.1:0 HTTP=127.0.0.1:0 ADMIN=127.0.0.1:0 FLAGS=
eval "start $(sed -n 's/^ExecStart=fray //p' <<<"$text")"

curl --fail --silent --show-error --output /dev/null --cacert "$work/tls-cert" \
  --header "Authorization: Bearer $(<"$work/admin-token")" "https://$(address admin)/admin/status"

bot=("$program" bots --connect "$(address listen)" --tls-ca "$work/tls-cert" --count 1 --seconds 0.2)
"${bot[@]}" --ticket-key "$work/login.pem"
if "${bot[@]}"; then fail "a bot got in with no ticket"; fi
