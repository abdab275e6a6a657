#!/usr/bin/env bash
# scripts/valkey.sh [SERVER OPTIONS]   starts a server for --redis on 127.0.0.1:6379, installing one if need be
# scripts/valkey.sh install            only installs
# scripts/valkey.sh which              prints the server program, or fails if there is none
set -euo pipefail
peers="$(cd "$(dirname "$0")/.." && pwd)/.peers"
PATH="$peers/valkey/bin:$PATH"

program() { command -v valkey-server || command -v redis-server; }

if [[ ${1:-} == which ]]; then
  program
  exit
fi

if ! program >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or your system's valkey-server or redis-server package, and run this again." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$peers/valkey" --channel conda-forge valkey-server >&2
fi
[[ ${1:-} == install ]] && exit

# The append-only file carries waiting trials and uncollected results over a restart.
mkdir -p "$peers/valkey-data"
exec "$(program)" --bind 127.0.0.1 --port 6379 --dir "$peers/valkey-data" --appendonly yes --save "" "$@"
