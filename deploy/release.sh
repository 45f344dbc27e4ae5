#!/bin/sh
# Builds both binaries for this machine, packs them with the manual, and prints the archive's path.
# Usage: deploy/release.sh [FOLDER]    (default: dist in the target folder)
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
out=${1:-$target/dist}
cargo build --release --locked --package aggro --bins \
    --manifest-path "$root/Cargo.toml" --target-dir "$target"

version=$("$target/release/aggro" --version | cut -d ' ' -f 2)
name=aggro-$version-$(rustc -vV | sed -n 's/^host: //p')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name" "$out"
install -s "$target/release/aggro" "$target/release/aggro-bots" "$stage/$name"
for part in "$root"/*.md "$root"/LICENSE-* "$root/docs" "$root/packs" "$root/deploy"; do
    if [ -e "$part" ]; then cp -R "$part" "$stage/$name"; fi
done
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
echo "$out/$name.tar.gz"
