#!/usr/bin/env bash
# fuzz.sh SECONDS [TARGET...], through `./run fuzz`. Corpora grow in build/fuzz, and an input that
# fails is left there too.
set -euo pipefail
export seconds=${1:-600}
shift || true
export fuzzer=build/address/tests/hunch-fuzz

fuzz() {
  local corpus=build/fuzz/$1
  mkdir -p "$corpus"
  # An archive may ask for zstd's largest window, which is 2 GB.
  if "$fuzzer" "--target=$1" "$corpus" "-max_total_time=$seconds" -timeout=30 -seed=1 \
    -malloc_limit_mb=2100 "-artifact_prefix=$corpus-" 2>"$corpus.log"; then
    echo "fuzz $1: $(grep -a DONE "$corpus.log" | cut -d ' ' -f 1-5 | tr -s '\t ' ' ')"
  else
    tail -n 60 "$corpus.log"
    return 1
  fi
}
export -f fuzz

# shellcheck disable=SC2016  # The inner shell expands it.
if (($#)); then printf '%s\n' "$@"; else "$fuzzer"; fi | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$0"'
