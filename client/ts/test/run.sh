#!/usr/bin/env bash
# Usage: run.sh PROGRAM NAME [NODE_FLAG...]
# Runs NAME.test.ts, with PROGRAM as its fray. `npm ci` and `npm run generate` come first, as in the build.
set -euo pipefail

FRAY_PROGRAM=$(realpath "$1")
export FRAY_PROGRAM
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Node finds the packages from there.
bundle=node_modules/.cache/$2.test.mjs
esbuild "test/$2.test.ts" --bundle --platform=node --format=esm --packages=external --sourcemap=inline \
  --log-level=warning --outfile="$bundle"
exec node --enable-source-maps "${@:3}" "$bundle"
