#!/usr/bin/env bash
# Installs the other vendors' agents, and the programs that the tests of the check readers run.
# The tests look in $tools/bin and then on PATH, and skip a program that is in neither.
set -euo pipefail

tools="${XDG_CACHE_HOME:-$HOME/.cache}/slipway-test-tools"
PATH="$tools/bin:$PATH"
conda=()
debian=()

# The agents are optional peer dependencies. They stay out of the project, where tests find them by SLIPWAY_PACKAGES.
agents=()
for name in @openai/codex-sdk @agentclientprotocol/sdk @google/gemini-cli opencode-ai; do
  agents+=("$name@$(cd "$(dirname "$0")/.." && node -p "require('./package.json').peerDependencies['$name']")")
done
npm ls --prefix "$tools-npm" --depth 0 --parseable "${agents[@]}" 2>/dev/null | grep -c . | grep -qx "${#agents[@]}" ||
  npm install --prefix "$tools-npm" --no-audit --no-fund --loglevel=error "${agents[@]}" >&2

[ -e "$tools-runners/node_modules/.bin/ava" ] ||
  npm install --prefix "$tools-runners" --no-audit --no-fund --loglevel=error ava@6 >&2

# A second, newer git, for the tests of its newer settings and formats.
if command -v micromamba >/dev/null && [ ! -x "$tools-git/bin/git" ]; then
  micromamba create -q -y -p "$tools-git" -c conda-forge 'git>=2.54' >/dev/null
fi

# need "COMMAND THAT SHOWS IT WORKS" CONDA_PACKAGE [DEBIAN_PACKAGES...]
need() {
  $1 >/dev/null 2>&1 && return
  conda+=("$2")
  debian+=("${@:3}")
}

need "go version" go-nocgo golang-go
need "bun --version" bun
need "deno --version" deno
need "fish --version" fish fish
need "ruff --version" ruff
need "mypy --version" mypy mypy
need "python3 -m pytest --version" pytest python3-pytest
need "cargo clippy --version" rust cargo rust-clippy
[ ${#conda[@]} -gt 0 ] || exit 0

if command -v micromamba >/dev/null; then
  # The folder's own Python hides the system's, so it needs its own pytest.
  [ -d "$tools/conda-meta" ] && action=install || action=create
  micromamba "$action" -q -y -p "$tools" -c conda-forge "${conda[@]}" pytest >/dev/null
  exit
fi

sudo=()
[ "$(id -u)" = 0 ] || sudo=(sudo -n)
if [ ${#debian[@]} -gt 0 ] && command -v apt-get >/dev/null && ${sudo[@]+"${sudo[@]}"} true 2>/dev/null; then
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${debian[@]}" >/dev/null
  command -v ruff >/dev/null || echo "Ruff's tests will be skipped: it needs micromamba, or ruff on PATH." >&2
else
  echo "Some tests will be skipped. To run them, install: ${conda[*]}" >&2
fi
