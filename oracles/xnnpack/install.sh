#!/usr/bin/env bash
# Usage: oracles/xnnpack/install.sh PREFIX PACKAGE...
# PyPI's onnxruntime lacks the XNNPACK provider, and Debian 13's has it. This unpacks Debian's
# packages under PREFIX, with a bin/python that runs on their libraries. It needs apt and Debian's
# keyring, and changes nothing outside PREFIX.
set -euo pipefail
prefix=$1
apt=$prefix/apt
root=$prefix/root
rm -rf "$prefix"
mkdir -p "$apt"/{lists,archives}/partial "$root" "$prefix/bin"
touch "$apt/status"
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sed -n 1p)}
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
  "${mirror:?set DEBIAN_MIRROR to the address of a Debian mirror} trixie main" >"$apt/sources.list"

options=(--quiet=2 -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$apt/lists" -o "Dir::State::Status=$apt/status" -o "Dir::Cache=$apt")
apt-get "${options[@]}" update
apt-get "${options[@]}" install --download-only --no-install-recommends "${@:2}"
for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done

libraries=$root/usr/lib/x86_64-linux-gnu
cat >"$prefix/bin/python" <<END
#!/bin/sh
PYTHONHOME="$root/usr" exec "$libraries/ld-linux-x86-64.so.2" \\
  --library-path "$libraries:$libraries/blas:$libraries/lapack" "$root/usr/bin/python3" "\$@"
END
chmod +x "$prefix/bin/python"

# Debian's build crashes when it is asked for its kernels, so those come from PyPI's of that version.
.deps/env/bin/python -m venv "$apt"
"$apt/bin/pip" install --quiet --no-deps --only-binary :all: --python-version 3.13 \
  --target "$prefix/wheel" onnxruntime==1.21.0
rm -r "$apt"
