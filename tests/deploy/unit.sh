#!/usr/bin/env bash
# systemd accepts the unit with public.conf, and with fray.toml they start a shard with tickets, TLS and a token.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
need systemd-analyze "Debian's package systemd"
need openssl "Debian's package openssl"

mkdir "$work/fray.service.d" "$work/ticket-keys"
sed "s|^ExecStart=fray |ExecStart=\"$program\" |" deploy/fray.service >"$work/fray.service"
cp deploy/public.conf "$work/fray.service.d"
systemd-analyze verify --recursive-errors=no "$work/fray.service"

# This folder stands for both /etc/fray and the credentials' folder.
openssl rand -hex 16 >"$work/admin-token"
make_keys "$work/ticket-keys/login" "$work/tls-cert" "$work/tls-key"
cp deploy/fray.toml "$work"

# These lines of a unit mean the same to a shell, but for the specifiers.
text=$(cat deploy/fray.service deploy/public.conf)
while read -r credential; do
  grep -q "^LoadCredential=$credential:" <<<"$text" || fail "no credential $credential is loaded"
done < <(grep -oP '%d/\K[\w-]+' <<<"$text")
text=$(sed -E "s#%d|/etc/fray#$work#g" <<<"$text")

eval "$(sed -n 's/^Environment=/export /p' <<<"$text")"
export FRAY_GAME=examples/arena FRAY_DATA=$work/saves FRAY_LISTEN=0 FRAY_HTTP=0 FRAY_ADMIN=0
eval "start $(sed -n 's/^ExecStart=fray //p' <<<"$text")"
check_gate "$work/tls-cert" "$(<"$work/admin-token")"
