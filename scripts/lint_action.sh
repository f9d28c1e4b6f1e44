#!/usr/bin/env bash
# Usage: lint_action.sh ACTIONLINT
# actionlint reads workflows only, so this gives it a repository that holds the action as the example
# expects, the example, and a workflow made of the action's own steps.
set -euo pipefail
actionlint=$(realpath "$1")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p "$scratch"/{.git,.github/workflows,opfit}
cp action.yml "$scratch/opfit"
cp examples/ci/github.yml "$scratch/.github/workflows"
{
  printf 'on:\n  workflow_dispatch:\n'
  sed -n '/^inputs:/,/^runs:/{/^runs:/d; s/^/    /p}' action.yml
  printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
  sed -n '/^  steps:/,$s/^/  /p' action.yml
} >"$scratch/.github/workflows/action.yml"
cd "$scratch"
"$actionlint"
