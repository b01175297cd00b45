#!/usr/bin/env bash
# Prices Drover beside the named rivals (pi and deepagents by default; also opencode, omp and qwen).
# The records hold the rivals' prompts, so they stay in bench/results, which git ignores.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- pi deepagents

export DROVER_RIVALS="${DROVER_RIVALS:-${DROVER_TOOLS:?Run this through make bench.}/rivals}"
bench/rivals/install.sh "$DROVER_RIVALS" "$@"
CGO_ENABLED=0 go build -o "$DROVER_RIVALS/drover/drover" .

export PATH="$DROVER_RIVALS/drover:$DROVER_RIVALS/tools/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
bwrap --dev-bind / / --unshare-net --die-with-parent python bench/priced/record.py bench/results/priced drover "$@"
python bench/priced/report.py bench/results/priced bench/results/priced.svg
