#!/usr/bin/env bash
# Installs pi and deepagents, with all that they run on, into the given folder. It needs micromamba.
set -euo pipefail
mkdir -p "$1"
cd "$1"
micromamba create -y -q -p ./tools -c conda-forge nodejs=22 python=3.12 pip ripgrep fd-find socat
export PATH="$PWD/tools/bin:$PATH"
npm install --ignore-scripts --prefix pi @mariozechner/pi-coding-agent@0.73.1
pip install -q deepagents==0.7.32 langchain-ollama==1.2.0
