#!/usr/bin/env bash
# `npm start`: gets a clone ready, then runs Slipway in the folder where the command was typed.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"

# Many commands need no sandbox, and those that do will stop and say so.
bash "$root/scripts/system-packages.sh" || true
node "$root/scripts/build.mjs"

# npm puts Slipway's own tools first on the PATH, where a project's checks would find them.
[[ "$PATH" != "$root/node_modules/.bin:"* ]] || PATH="${PATH#*/node-gyp-bin:}"
cd "${INIT_CWD:-.}"
exec node "$root/dist/cli/main.js" "$@"
