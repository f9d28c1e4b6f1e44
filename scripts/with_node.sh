#!/usr/bin/env bash
# Usage: with_node.sh COMMAND...
# Runs a command with node and npm on the PATH: the system's if they are new enough, and otherwise
# conda-forge's, which it installs into .deps/node/ once.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$root/.deps/node
package=nodejs=22

# These are the versions that ESLint runs on.
has_good_node() {
  type -P npm >/dev/null && [[ $(node --version 2>/dev/null) =~ ^v([0-9]+)\.([0-9]+) ]] || return 1
  local major=${BASH_REMATCH[1]} minor=${BASH_REMATCH[2]}
  ((major >= 24 || (major == 22 && minor >= 13) || (major == 20 && minor >= 19)))
}

install_node() (
  cd "$root"
  source scripts/environment.sh
  if ! is_complete "$prefix" "$package"; then
    echo "Installing Node.js from conda-forge into .deps/node/"
    install_packages "$prefix" "$package"
    mark_complete "$prefix" "$package"
  fi
)

if ! has_good_node; then
  install_node >&2
  PATH=$prefix/bin:$PATH
fi
exec "$@"
