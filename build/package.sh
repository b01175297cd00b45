#!/usr/bin/env bash
# Lays out what `make build` built, and makes packages of it in build/bin/packages. The Makefile calls it.
#
#   package.sh stage|linux|windows|darwin
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

version=$(sed -nE 's/^const Release = "(.*)"$/\1/p' app/daemon/version.go)
arch=$(go env GOARCH)
readonly version arch root=$PWD stage=$PWD/build/bin/stage dist=$PWD/build/bin/packages

fresh() { rm -rf "$1" && mkdir -p "$@"; }
made() { echo "Made ${1#"$root"/}"; }

# licences FOLDER
licences() {
  cp LICENSE "$1"
  bash build/notices.sh >"$1/THIRD-PARTY-NOTICES"
}

# stage lays out the tree that install.sh installs.
stage() {
  local share=$stage/share icon size
  fresh "$stage" "$stage/bin" "$share"/{applications,doc/drover,icons/hicolor/scalable/apps} \
    "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  install -m 755 build/bin/drover "$stage/bin"
  install -m 755 build/install.sh "$stage"
  cp build/linux/drover.desktop "$share/applications"
  cp frontend/public/icon.svg "$share/icons/hicolor/scalable/apps/drover.svg"
  for icon in build/icons/*.png; do
    size=$(basename "$icon" .png)
    mkdir -p "$share/icons/hicolor/${size}x$size/apps"
    cp "$icon" "$share/icons/hicolor/${size}x$size/apps/drover.png"
  done
  build/bin/drover completion bash >"$share/bash-completion/completions/drover"
  build/bin/drover completion zsh >"$share/zsh/site-functions/_drover"
  build/bin/drover completion fish >"$share/fish/vendor_completions.d/drover.fish"
  licences "$share/doc/drover"
  chmod -R u=rwX,go=rX "$stage"
}

tarball() {
  local name=drover-$version-linux-$arch
  tar --create --gzip --file "$dist/$name.tar.gz" --directory "$stage" --owner 0 --group 0 --transform "s,^\.,$name," .
  made "$dist/$name.tar.gz"
}

# The libraries that it depends on, and their versions, are read from the program.
deb() (
  local work=$root/build/bin/deb architecture libraries
  fresh "$work" "$work"/{debian,DEBIAN,usr} # dpkg-shlibdeps wants the first two
  cd "$work"
  cp -R "$stage"/{bin,share} usr
  mv usr/share/zsh/{site-functions,vendor-completions}
  mv usr/share/doc/drover/{LICENSE,copyright}
  touch debian/control
  libraries=$(dpkg-shlibdeps --warnings=0 -O ./usr/bin/drover)
  architecture=$(dpkg --print-architecture)
  local target=$dist/drover_${version}_$architecture.deb
  VERSION=$version ARCH=$architecture LIBRARIES=${libraries#*=} \
    nfpm package --config "$root/build/linux/nfpm.yaml" --packager deb --target "$target" >/dev/null
  made "$target"
)

# A Windows program either has a console or cannot print to one. So bin\drover.exe is all of Drover, and Drover.exe
# only starts it with its console hidden.
windows() (
  local name=drover-$version-windows-amd64 folder
  local work=build/bin/$name
  fresh "$work" "$work/bin"
  trap 'rm -f "$root"/{.,build/windows/launcher}/rsrc_windows_amd64.syso' EXIT
  for folder in . build/windows/launcher; do
    go-winres make --in build/windows/winres.json --out "$folder/rsrc" --arch amd64 --product-version "$version" --file-version "$version"
  done
  export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
  go build -trimpath -tags desktop,production -ldflags '-s -w' -o "$work/bin/drover.exe" .
  go build -trimpath -ldflags '-s -w -H windowsgui' -o "$work/Drover.exe" ./build/windows/launcher
  licences "$work"
  rm -f "$dist/$name.zip"
  (cd build/bin && zip --quiet --recurse-paths "$dist/$name.zip" "$name")
  made "$dist/$name.zip"
)

darwin() {
  local app=$dist/Drover.app iconset=build/bin/drover.iconset size
  fresh "$app" "$app"/Contents/{MacOS,Resources}
  fresh "$iconset"
  cp build/bin/drover "$app/Contents/MacOS"
  sed "s/@VERSION@/$version/" build/darwin/Info.plist >"$app/Contents/Info.plist"
  for size in 16 32 128 256 512; do cp "build/icons/$size.png" "$iconset/icon_${size}x$size.png"; done
  for size in 16 32 128 256; do cp "build/icons/$((size * 2)).png" "$iconset/icon_${size}x$size@2x.png"; done
  iconutil --convert icns --output "$app/Contents/Resources/drover.icns" "$iconset"
  licences "$app/Contents/Resources"
  codesign --force --sign - "$app"
  made "$app"
}

mkdir -p "$dist"
case ${1:-} in
  stage | windows | darwin) "$1" ;;
  linux)
    stage
    tarball
    if command -v dpkg-shlibdeps >/dev/null; then deb; else echo "No .deb was made: that needs Debian or Ubuntu."; fi
    ;;
  *) echo "Usage: package.sh stage|linux|windows|darwin" >&2 && exit 1 ;;
esac
