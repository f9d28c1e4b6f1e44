#!/usr/bin/env bash
# Usage: fetch_micromamba.sh FILE
# Downloads micromamba from its makers' releases, or from the mirror in OPFIT_MICROMAMBA_URL.
# FILE appears only once it matches the published checksum.
set -euo pipefail

file=$1
version=2.9.0-0
releases=${OPFIT_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download}

fail() {
  echo "Cannot fetch micromamba: $1." >&2
  echo "Try again, or put micromamba, mamba or conda on the PATH." >&2
  exit 1
}

download() {
  if type -P curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 3 --output "$2" "$1"
  elif type -P wget >/dev/null; then
    wget --no-verbose --output-document "$2" "$1"
  else
    fail "neither curl nor wget is installed"
  fi || fail "the download of $1 failed"
}

case $(uname -sm) in
  "Linux x86_64") url=$releases/$version/micromamba-linux-64 ;;
  "Linux aarch64") url=$releases/$version/micromamba-linux-aarch64 ;;
  *) fail "only Linux on x86-64 or aarch64 is supported, and this is $(uname -sm)" ;;
esac

echo "Fetching $url"
mkdir -p "$(dirname "$file")"
trap 'rm -f "$file.part" "$file.sha256"' EXIT
download "$url" "$file.part"
download "$url.sha256" "$file.sha256"
if [[ $(sha256sum <"$file.part" | head -c 64) != "$(head -c 64 "$file.sha256")" ]]; then
  fail "$url does not match its checksum"
fi
chmod +x "$file.part"
mv "$file.part" "$file"
