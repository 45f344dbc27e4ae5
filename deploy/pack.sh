#!/bin/sh
# Packs one system's binaries and libraries with the manual, and prints the archive's path.
# Usage: deploy/pack.sh TRIPLE BUILT OUT    (BUILT is a folder such as target/release)
set -eu
[ $# = 3 ] || { echo "usage: $0 TRIPLE BUILT OUT" >&2; exit 2; }
triple=$1 built=$2
root=$(cd "$(dirname "$0")/.." && pwd)
name=aggro-$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")-$triple

case $triple in
    *-windows-msvc) exe=.exe libraries="aggro_c.dll aggro_c.dll.lib aggro_godot.dll" ;;
    *-windows-gnu) exe=.exe libraries="aggro_c.dll libaggro_c.dll.a aggro_godot.dll" ;;
    *-apple-darwin) exe='' libraries="libaggro_c.dylib libaggro_godot.dylib" ;;
    *) exe='' libraries="libaggro_c.so libaggro_godot.so" ;;
esac
for file in aggro$exe aggro-bots$exe $libraries; do
    [ -f "$built/$file" ] || { echo "$0: $built/$file has not been built" >&2; exit 1; }
done

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
to=$stage/$name
mkdir -p "$to/lib" "$to/include" "$3"
cp "$built/aggro$exe" "$built/aggro-bots$exe" "$to"
for file in $libraries; do cp "$built/$file" "$to/lib"; done
cp "$root/bindings/include/aggro.h" "$to/include"
cp -R "$root"/*.md "$root"/LICENSE-* "$root/docs" "$root/packs" "$root/deploy" "$to"
mkdir "$to/csharp"
for part in Aggro Aggro.Standard Package.props package; do cp -R "$root/bindings/csharp/$part" "$to/csharp"; done
# The repository's settings, but for the build's folder, which is no longer beneath a target folder.
grep -v ArtifactsPath "$root/bindings/csharp/Directory.Build.props" >"$to/csharp/Directory.Build.props"

# Only the system's own tools can change its files.
case $(uname -s)-$triple in
    Linux-"$(uname -m)"-*-linux-*) strip "$to/aggro" "$to/aggro-bots" "$to"/lib/*.so ;;
    Darwin-*-apple-darwin)
        strip "$to/aggro" "$to/aggro-bots"
        # A program that links the library would otherwise look for it where it was built.
        install_name_tool -id @rpath/libaggro_c.dylib "$to/lib/libaggro_c.dylib"
        codesign --force --sign - "$to/lib/libaggro_c.dylib"
        ;;
esac
# Windows has come with tar since Windows 10. The redirection keeps a drive letter from being read as a host.
tar -czf - -C "$stage" "$name" >"$3/$name.tar.gz"
echo "$3/$name.tar.gz"
