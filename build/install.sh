#!/usr/bin/env bash
# Installs Drover for you alone, with no need for root, or removes it. Your chats and settings are never touched.
#
#   [PREFIX=~/.local] install.sh [--uninstall]
#
# It installs the bin and share folders that lie beside it.
set -euo pipefail
umask 022

fail() { echo "$*" >&2 && exit 1; }

prefix=${PREFIX:-$HOME/.local}
prefix=${prefix/#\~\//"$HOME"/}
[[ $prefix == /* ]] || fail "PREFIX is $prefix. Give it a folder's whole path."
prefix=${prefix%/}
share=$prefix/share
[[ -n ${PREFIX:-} || ${XDG_DATA_HOME:-} != /* ]] || share=$XDG_DATA_HOME
readonly program=$prefix/bin/drover

# put TARGET MODE writes its input in one step, so that a running Drover keeps its file and a full disk spoils nothing.
put() {
  mkdir -p "$(dirname "$1")" && cat >"$1.new" && chmod "$2" "$1.new" && mv -f "$1.new" "$1" && return
  rm -f "$1.new"
  fail "$1 could not be written. Make room, or set PREFIX to a folder of your own."
}

# The menu does not search your PATH, so its entry names the program, quoted as such entries want.
menu_entry() {
  local line quoted
  # shellcheck disable=SC2016 # the dollar is a character to escape
  quoted=$(sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g' <<<"$program")
  while IFS= read -r line; do
    if [[ $line == Exec=* ]]; then printf 'Exec="%s" %%f\n' "$quoted"; else printf '%s\n' "$line"; fi
  done
}

# Desktops read an icon folder again when its time changes.
refresh_icons() { [[ ! -d $share/icons/hicolor ]] || touch "$share/icons/hicolor"; }

install() {
  cd "$(dirname "$0")"
  [[ -x bin/drover ]] || fail "There is no bin/drover beside this script. In a checkout, run: make install"
  put "$program" 755 <bin/drover
  local file
  while IFS= read -r file; do
    put "$share/${file#share/}" 644 <"$file"
  done < <(find share -type f ! -name drover.desktop)
  menu_entry <share/applications/drover.desktop | put "$share/applications/drover.desktop" 644
  refresh_icons

  local version found
  version=$("$program" --version) || fail "$program is installed and does not start. Install the system's packages of WebKitGTK 4.1 and GTK 3."
  echo "Installed $version as $program."
  found=$(command -v drover) || true
  if [[ -z $found ]]; then
    echo "To run it by name, put $prefix/bin on your PATH. For ~/.local/bin, logging in again often does that."
  elif [[ ! $found -ef $program ]]; then
    echo "The command drover still runs $found, which comes first on your PATH."
  fi
  echo "Open it from the menu, or check this machine with: drover doctor"
}

uninstall() {
  [[ -e $program || -e $share/applications/drover.desktop ]] || { echo "Drover is not installed in $prefix." && return; }
  rm -f "$program" "$share"/applications/drover.desktop "$share"/icons/hicolor/*/apps/drover.{png,svg} \
    "$share"/bash-completion/completions/drover "$share"/zsh/site-functions/_drover "$share"/fish/vendor_completions.d/drover.fish \
    "$share"/doc/drover/{LICENSE,THIRD-PARTY-NOTICES}
  rmdir "$share/doc/drover" 2>/dev/null || true
  refresh_icons
  echo "Drover is removed from $prefix. Your chats and settings are still in ${DROVER_HOME:-$HOME/.drover}."
}

case $* in
  "") install ;;
  --uninstall) uninstall ;;
  *) fail "Usage: [PREFIX=folder] install.sh [--uninstall]" ;;
esac
