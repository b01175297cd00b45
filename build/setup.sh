#!/usr/bin/env bash
# Installs what a goal needs and this machine lacks, and says what it installs. The Makefile calls it, with
# DROVER_TOOLS set and that folder's programs on the PATH.
#
#   setup.sh build|run|test|lint|bench|package|icons
set -euo pipefail
cd "$(dirname "$0")/.."

readonly tools=${DROVER_TOOLS:?Run this through make.}
readonly ollama_installer=https://ollama.com/install.sh
readonly micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/latest/download

say() { printf 'setup: %s\n' "$*" >&2; }
fail() { say "$@" && exit 1; }
has() { command -v "$1" >/dev/null; }
fetch() { curl --fail --silent --show-error --location --connect-timeout 10 --output "$2" "$1"; }

as_root() {
  if ((EUID == 0)); then "$@"; else has sudo && sudo "$@"; fi
}

# Debian packages are found by what they provide, so that another system's equivalents count too.
provided() {
  case $1 in
    build-essential) has cc && has c++ ;;
    libgtk-3-dev) has pkg-config && pkg-config --exists gtk+-3.0 ;;
    libwebkit2gtk-4.1-dev) has pkg-config && pkg-config --exists webkit2gtk-4.1 ;;
    ca-certificates) [[ -s /etc/ssl/certs/ca-certificates.crt ]] || ! has apt-get ;;
    bubblewrap) has bwrap ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    xvfb) has Xvfb ;;
    librsvg2-bin) has rsvg-convert ;;
    *) has "$1" ;;
  esac
}

# Installs the missing ones of these Debian packages, or names the command and returns false.
system_packages() {
  [[ $(uname) == Linux ]] || return 0
  local package missing=()
  for package; do provided "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  if ! has apt-get; then
    say "Install your system's equivalents of these Debian packages, then try again: ${missing[*]}"
    return 1
  fi
  say "Installing with apt, which can take a few minutes: ${missing[*]}"
  as_root apt-get update -qq || true # one broken source need not stop the install
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null && return
  say "They could not be installed. Run this as root, then try again:"
  say "  apt-get update && apt-get install ${missing[*]}"
  return 1
}

micromamba_platform() {
  case $(uname -sm) in
    "Linux x86_64") echo linux-64 ;;
    "Linux aarch64") echo linux-aarch64 ;;
    "Darwin x86_64") echo osx-64 ;;
    "Darwin arm64") echo osx-arm64 ;;
    *) return 1 ;;
  esac
}

micromamba() {
  local program
  program=$(type -P micromamba) || program=$tools/micromamba
  if [[ ! -x $program ]]; then
    say "Installing micromamba, which fetches packages of conda-forge, into $tools"
    mkdir -p "$tools"
    if ! { system_packages curl ca-certificates && fetch "$micromamba_releases/micromamba-$(micromamba_platform)" "$program.part"; }; then
      say "micromamba could not be downloaded. See https://mamba.readthedocs.io for other ways to install it."
      return 1
    fi
    chmod +x "$program.part" && mv "$program.part" "$program"
  fi
  "$program" "$@"
}

# from_conda FOLDER PACKAGE WHAT ALTERNATIVE installs a package of conda-forge in a folder of its own.
from_conda() {
  say "Installing $3 into $tools/$1"
  rm -rf "${tools:?}/$1"
  micromamba create --yes --quiet --root-prefix "$tools/mamba" --prefix "$tools/$1" --override-channels --channel conda-forge "$2" >&2 ||
    fail "$3 could not be installed. $4"
  hash -r
}

go_toolchain() {
  local release
  release=$(sed -nE 's/^go ([0-9]+\.[0-9]+).*/\1/p' go.mod)
  # A Go that is too old for go.mod, and cannot fetch a newer one itself, fails here.
  go list -m >/dev/null 2>&1 ||
    from_conda go "go-nocgo=$release" "Go $release" "Install it from https://go.dev/dl, then try again."
}

node_is_recent() {
  has npm && node -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

frontend_packages() {
  node_is_recent || from_conda node "nodejs=22" "Node.js 22" "Install it from https://nodejs.org, then try again."
  local installed=frontend/node_modules/.package-lock.json
  [[ -f $installed && ! frontend/package-lock.json -nt $installed ]] && return
  say "Installing the front end's packages into frontend/node_modules"
  (cd frontend && npm ci --include=dev --no-audit --no-fund >&2) || fail "They could not be installed. Run: cd frontend && npm ci"
}

# An Ollama in a container or on another machine counts too.
has_ollama() {
  has ollama || [[ -x $HOME/.local/share/drover/ollama/bin/ollama || -d /Applications/Ollama.app || -n ${OLLAMA_HOST:-} ]] ||
    grep -qsE '^[[:space:]]*base_url:' "${DROVER_HOME:-$HOME/.drover}/settings.yaml" ||
    curl --silent --output /dev/null --noproxy '*' --max-time 2 http://127.0.0.1:11434/api/version 2>/dev/null
}

# Ollama's own installer picks the build for the machine's GPU. Drover opens without it, and explains.
users_ollama() {
  has_ollama && return
  say "Installing Ollama with its official installer, $ollama_installer"
  local installer
  installer=$(mktemp)
  if ! { system_packages curl ca-certificates && fetch "$ollama_installer" "$installer" && system_packages zstd && sh "$installer"; }; then
    say "Ollama could not be installed, so Drover opens without it. To install it, run:"
    say "  curl -fsSL $ollama_installer | sh"
  fi
  rm -f "$installer"
}

tests_ollama() {
  [[ -x ${DROVER_TEST_OLLAMA:-$tools/ollama-cpu/bin/ollama} ]] && return
  [[ -z ${DROVER_TEST_OLLAMA:-} ]] || fail "DROVER_TEST_OLLAMA is $DROVER_TEST_OLLAMA, which is no program. Correct it or unset it."
  from_conda ollama-cpu 'ollama=0.24.0=cpu*' "Ollama 0.24.0 (the tests' CPU build)" "Set DROVER_TEST_OLLAMA to an ollama program."
}

# The real programs that tests put Drover beside.
tests_peers() {
  [[ -x ${DROVER_TEST_LLAMA_SERVER:-$tools/llama-cpp/bin/llama-server} ]] ||
    from_conda llama-cpp 'llama.cpp=9222=cpu*' "llama.cpp 9222 (the tests' CPU build)" "Set DROVER_TEST_LLAMA_SERVER to a llama-server program."
  if [[ ! -x $tools/gopls/bin/gopls ]]; then
    say "Installing gopls 0.23.0 into $tools/gopls"
    GOBIN=$tools/gopls/bin go install golang.org/x/tools/gopls@v0.23.0
  fi
  if [[ ! -f $tools/opencode/1.19.5 ]]; then
    say "Installing OpenCode 1.19.5 (409 MB) into $tools/opencode"
    npm install --prefix "$tools/opencode" --ignore-scripts --no-audit --no-fund opencode-ai@1.19.5 >&2 ||
      fail "It could not be installed. Check the connection, then try again."
    touch "$tools/opencode/1.19.5"
  fi
}

# The tests start these through npx and uvx, with no network.
tests_mcp_servers() {
  local node_release=2026.8.31 git_release=2026.10.19 folder=$tools/mcp
  [[ -f $folder/$node_release-$git_release ]] && return
  from_conda mcp "python=3.13" "Python 3.13 (for the tests' MCP servers)" "Check the connection, then try again."
  say "Installing three MCP servers into $folder"
  {
    "$folder/bin/python" -m pip install --quiet --root-user-action ignore uv==0.14.0 &&
      UV_TOOL_DIR=$folder/uv UV_TOOL_BIN_DIR=$folder/uv-bin "$folder/bin/uv" tool install --quiet --compile-bytecode \
        --python "$folder/bin/python" "mcp-server-git==$git_release" &&
      npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund \
        "@modelcontextprotocol/server-everything@$node_release" "@modelcontextprotocol/server-filesystem@$node_release"
  } >&2 || fail "They could not be installed. Check the connection, then try again."
  touch "$folder/$node_release-$git_release"
}

linters() {
  [[ -x $tools/lint/bin/golangci-lint ]] ||
    from_conda lint golangci-lint=2.12.2 "golangci-lint 2.12.2" "Put it at $tools/lint/bin/golangci-lint, then try again."
}

packagers() {
  [[ $(uname) == Linux ]] || return 0
  local package name
  for package in github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2 github.com/tc-hib/go-winres@v0.3.3; do
    name=${package##*/}
    [[ -x $tools/package/bin/${name%@*} ]] && continue
    say "Installing $name into $tools/package"
    CGO_ENABLED=0 GOBIN=$tools/package/bin go install "$package" || fail "It could not be installed. Check the connection, then try again."
  done
}

# building [PACKAGE...] installs what every goal needs, and these Debian packages with it.
building() {
  system_packages build-essential pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev ca-certificates "$@"
  go_toolchain
  frontend_packages
}

testing() {
  building bubblewrap git chromium xvfb xdotool cargo python3-venv curl
  tests_ollama
  tests_mcp_servers
  tests_peers
}

case ${1:-} in
  build) building ;;
  run)
    building
    system_packages bubblewrap || say "Without bubblewrap there is no sandbox, so Drover asks before every command."
    users_ollama
    ;;
  test) testing ;;
  bench)
    testing
    micromamba --version >/dev/null # the rivals are installed with it
    ;;
  lint)
    building shellcheck
    linters
    ;;
  package)
    building zip
    packagers
    ;;
  icons) system_packages librsvg2-bin ;;
  *) fail "Usage: setup.sh build|run|test|lint|bench|package|icons" ;;
esac
