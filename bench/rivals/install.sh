#!/usr/bin/env bash
# Installs what is missing of the named rivals, and of all that they and the benchmarks run on: FOLDER RIVAL...
set -euo pipefail
mkdir -p "$1"
cd "$1"
shift

[[ -x tools/bin/socat ]] ||
  micromamba create -y -q -p ./tools --override-channels -c conda-forge nodejs=22 python=3.12 pip ripgrep fd-find socat
export PATH="$PWD/tools/bin:$PATH"
pip install -q --root-user-action=ignore tokenizers==0.22.1 matplotlib==3.10.7
[[ -f tokenizer.json ]] ||
  curl -fsSL --remove-on-error -o tokenizer.json https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/tokenizer.json

from_npm() {
  [[ -f $rival/package-lock.json ]] || npm install --silent --ignore-scripts --prefix "$rival" "$@"
}
for rival; do
  case $rival in
  deepagents) pip install -q --root-user-action=ignore deepagents==0.7.32 langchain-ollama==1.2.0 ;;
  pi) from_npm @mariozechner/pi-coding-agent@0.73.1 ;;
  opencode) from_npm opencode-ai@1.19.5 ;;
  omp) from_npm @oh-my-pi/pi-coding-agent@18.2.3 bun@1.5.0 ;;
  qwen) from_npm @qwen-code/qwen-code@0.24.4 ;;
  *)
    echo "There is no rival called $rival. They are pi, deepagents, opencode, omp and qwen." >&2
    exit 2
    ;;
  esac
done
