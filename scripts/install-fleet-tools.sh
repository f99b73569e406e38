#!/usr/bin/env bash
# Installs Temporal's server and SDK for the fleet's tests and benchmark, outside the project.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/slipway-fleet-tools"

if ! PATH="$tools/server/bin:$PATH" command -v temporal >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "The fleet's tests will be skipped: they need micromamba, or temporal on PATH." >&2
    exit 0
  fi
  micromamba create -q -y -p "$tools/server" -c conda-forge temporalio-cli >/dev/null
fi

sdk="@temporalio/worker@$(node -p 'require("./package.json").peerDependencies["@temporalio/worker"]')"
mkdir -p "$tools/sdk"
npm ls --prefix "$tools/sdk" "$sdk" >/dev/null 2>&1 ||
  npm install --prefix "$tools/sdk" --no-audit --no-fund --ignore-scripts --loglevel=error "$sdk"
