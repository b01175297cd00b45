#!/usr/bin/env bash
# Prints the licence of all that is built into Drover for the system that GOOS names, and fails if one is missing.
set -euo pipefail
cd "$(dirname "$0")/.."
shopt -s nullglob nocaseglob

heading() { printf '\n%s\n%s\n\n' "================================================================================" "$1"; }

# licences NAME FOLDER returns false if the folder has none.
licences() {
  local file found=1
  for file in "$2"/{LICEN[CS]E,UNLICEN[CS]E,COPYING,NOTICE,PATENTS}*; do
    [[ -f $file && $file != *.go ]] || continue
    heading "$1: ${file##*/}"
    cat "$file"
    found=0
  done
  return $found
}

missing() { echo "$1 has no licence, so it cannot be shipped. Use something else." >&2 && exit 1; }

echo "Drover includes the following software, each part under its own licence."

# Some distributions keep Go's licence outside GOROOT, and golang.org/x has the same one.
licences "Go" "$(go env GOROOT)" || licences "Go" "$(go list -m -f '{{.Dir}}' golang.org/x/sys)"

go_list() { go list -deps -tags desktop,production,webkit2_41 -f "{{if and .Module (not .Module.Main)}}$1{{end}}" . | sort -u; }

go_list '{{.Module.Path}}@{{.Module.Version}} {{.Module.Dir}}' | while read -r module folder; do
  licences "$module" "$folder" || missing "$module"
done

# A module may hold others' code, with the licence beside it.
go_list '{{if ne .Dir .Module.Dir}}{{.ImportPath}} {{.Dir}}{{end}}' | while read -r package folder; do
  licences "$package" "$folder" || true
done

# Tailwind and Vite are tools, and put some of their own code in the page.
cd frontend
{ npm ls --omit=dev --all --parseable | tail -n +2 && printf '%s\n' "$PWD"/node_modules/{tailwindcss,vite}; } | sort -u | while read -r folder; do
  name=${folder##*/node_modules/}
  licences "$name" "$folder" && continue
  heading "$name"
  # shellcheck disable=SC2016 # a template of JavaScript's
  node -e '
    const { license, author } = require(process.argv[1]);
    if (!license) process.exit(1);
    console.log(`Licence: ${license}. The package has no licence file.${author ? ` Author: ${author.name ?? author}` : ""}`)' \
    "$folder/package.json" || missing "$name"
done
