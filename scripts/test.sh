#!/usr/bin/env bash
# `npm test`: gets a clone ready, then runs the tests. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/.."

# A test whose tool is absent is skipped, with the reason in its name.
bash scripts/system-packages.sh --tests || true
node scripts/build.mjs
exec node_modules/.bin/vitest run "$@"
