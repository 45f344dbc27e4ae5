#!/bin/sh
# Makes the Godot addon and the Unity package from archives of deploy/pack.sh, with the libraries of every
# system that is given, and prints their paths. For Linux, with zip. Both of macOS's archives need llvm-lipo.
# Usage: deploy/pack-engines.sh OUT ARCHIVE...
set -eu
[ $# -ge 2 ] || { echo "usage: $0 OUT ARCHIVE..." >&2; exit 2; }
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
grep -q "\"version\": \"$version\"" "$root/bindings/csharp/package/package.json" \
    || { echo "$0: the Unity package's version is not $version" >&2; exit 1; }

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
addon=$stage/addons/aggro
# Unity wants a tarball's files in a folder of this name.
unity=$stage/package
mkdir -p "$addon/bin" "$stage/unpacked"
# A checkout's bin folder has links to its own builds.
tar -cf - -C "$root/examples/godot/addons/aggro" --exclude=./bin . | tar -xf - -C "$addon"
touch "$addon/bin/.gdignore"
cp -R "$root/bindings/csharp/package" "$unity"
cp "$root"/LICENSE-* "$addon"
cp "$root"/LICENSE-* "$unity"
sed -i 's| It needs the native library[^"]*||' "$unity/package.json"

# Copies a library into a folder. One that is there already is for the other kind of Mac, and they are joined.
place() {
    placed=$2/$(basename "$1")
    mkdir -p "$2"
    case $([ -e "$placed" ] && echo again):$1 in
        again:*.dylib) "${LIPO:-llvm-lipo}" -create "$placed" "$1" -output "$stage/joined" && mv "$stage/joined" "$placed" ;;
        again:*) echo "$0: two archives have $(basename "$2")" >&2 && exit 1 ;;
        *) cp "$1" "$placed" ;;
    esac
}

# Starts a .meta file. Its id follows from the path, so that it is the same in every release.
meta() {
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(echo "dev.aggro.client${1#"$unity"}" | md5sum | cut -c 1-32)" >"$1.meta"
}

# Gives Unity a library, for the editor and the players of one system. The arguments are the file, its folder,
# and Unity's names for the editor's system, the player's and the processor.
plugin() {
    place "$1" "$unity/Plugins/$2"
    meta "$placed"
    cat >>"$placed.meta" <<META
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: $5
        DefaultValueInitialized: true
        OS: $3
  - first:
      Standalone: $4
    second:
      enabled: 1
      settings:
        CPU: $5
META
}

for archive; do
    name=$(basename "$archive" .tar.gz)
    tar -xzf "$archive" -C "$stage/unpacked" "$name/lib"
    lib=$stage/unpacked/$name/lib
    case $name in
        "aggro-$version"-x86_64-*-linux-*)
            place "$lib/libaggro_godot.so" "$addon/bin/linux-x86_64"
            plugin "$lib/libaggro_c.so" linux-x86_64 Linux Linux64 x86_64
            ;;
        # Unity has no desktop player for this one.
        "aggro-$version"-aarch64-*-linux-*) place "$lib/libaggro_godot.so" "$addon/bin/linux-arm64" ;;
        "aggro-$version"-x86_64-*-windows-*)
            place "$lib/aggro_godot.dll" "$addon/bin/windows-x86_64"
            plugin "$lib/aggro_c.dll" windows-x86_64 Windows Win64 x86_64
            ;;
        "aggro-$version"-*-apple-darwin)
            place "$lib/libaggro_godot.dylib" "$addon/bin/macos"
            plugin "$lib/libaggro_c.dylib" macos OSX OSXUniversal AnyCPU
            ;;
        *) echo "$0: $archive is not version $version for a system that the engines know" >&2 && exit 1 ;;
    esac
done

# Unity cannot write into a package, so it ignores whatever has no .meta.
find "$unity" -mindepth 1 ! -name '*.meta' | while read -r path; do
    [ ! -e "$path.meta" ] || continue
    meta "$path"
    [ ! -d "$path" ] || echo 'folderAsset: yes' >>"$path.meta"
done

rm -f "$out/aggro-godot-$version.zip"
(cd "$stage" && zip -qr "$out/aggro-godot-$version.zip" addons)
tar -czf "$out/dev.aggro.client-$version.tgz" -C "$stage" package
printf '%s\n' "$out/aggro-godot-$version.zip" "$out/dev.aggro.client-$version.tgz"
