#!/bin/sh
# Builds the binaries and the libraries for this machine, packs them with the manual, and prints the
# archive's path. On Windows, run it from Git Bash.
# Usage: deploy/release.sh [FOLDER]    (default: dist in the target folder)
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
build() { cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$target" "$@"; }
build --package aggro --bins
build --package aggro-bindings --package aggro-godot --lib

"$root/deploy/pack.sh" "$(rustc -vV | sed -n 's/^host: //p')" "$target/release" "${1:-$target/dist}"
