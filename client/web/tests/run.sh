#!/usr/bin/env bash
# Usage: run.sh PROGRAM NAME [NODE_FLAG...]
# Runs NAME.test.ts against a built fray. It exits with 77, which CTest takes for a skip, if a tool is missing.
set -euo pipefail

FRAY_PROGRAM=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
FRAY_SOURCE_DIR=$(realpath ../..)
FRAY_CHROMIUM=${FRAY_CHROMIUM:-$(command -v chromium || command -v chromium-browser || echo chromium)}
export FRAY_PROGRAM FRAY_SOURCE_DIR FRAY_CHROMIUM

for tool in node npm esbuild "$FRAY_CHROMIUM"; do
  if ! command -v "$tool" >/dev/null; then
    echo "skipped: the browser's tests need $tool"
    exit 77
  fi
done

if [[ $2 == world ]] && ! command -v "${FRAY_POSTGRES_BIN:-}/initdb" /usr/lib/postgresql/*/bin/initdb initdb >/dev/null; then
  echo "skipped: a world needs PostgreSQL's server"
  exit 77
fi

if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
  npm ci --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
fi

# Node finds playwright-core from there.
bundle=node_modules/.cache/$2.test.mjs
esbuild "tests/$2.test.ts" --bundle --platform=node --format=esm --external:playwright-core --sourcemap=inline \
  --log-level=warning --outfile="$bundle"
exec node --enable-source-maps "${@:3}" "$bundle"
