#!/usr/bin/env bash
# Trains each way of ranking moves for the same time on the same labels, and prints a table of
# them. A finished run is not repeated.
set -euo pipefail

if (($# < 4)); then
  echo "Usage: $0 OUTPUT MINUTES PUZZLES.csv TRAINING-FLAGS..." >&2
  exit 2
fi
root=$(dirname "${BASH_SOURCE[0]}")/..
hunch=${HUNCH:-$root/build/bin/hunch}
output=$1 minutes=$2 puzzles=$3
shift 3
data=("$@")
# What `hunch-plain` changes, as settings.
mapfile -t plain < <(sed -n '/^\[model\]/,$s/^\(.*\) = /model.\1=/p' "$root/presets/hunch-plain.toml")

# number KEY: the last number under KEY in the JSON on stdin.
number() { grep -o "\"$1\":[0-9.e-]*" | tail -n 1 | cut -d : -f 2; }
percent() { awk -v of="${1:-1}" '{ printf "%.1f%%", 100 * $1 / of }'; }

# row NAME PRESET [SETTING...]
row() {
  local name=$1 preset=$2 run=$output/${1//[^a-zA-Z0-9]/-} seen solved won
  shift 2
  seen=$("$hunch" train --preset "$preset" "${data[@]}" -o "$run" --minutes "$minutes" --json \
    --set train.validation_positions=0 train.ema=0.9 "$@" | number positions)
  solved=$("$hunch" eval puzzles "$puzzles" --puzzles 2000 --model "$run" --json | number accuracy | percent)
  won=$("$hunch" eval match --model "$run" --endings KQK,KRK,KRRK,KQPK --games 60 --depth 4 --json |
    number wins | percent 60)
  echo "| $name | $seen | $solved | $won |"
}

strong=(hunch-strong "${plain[@]}")
bins=(model.policy=none model.action_values=bins train.hl_gauss=0.75)
echo '| Ranking | Examples | Puzzles solved | Won endings converted |'
echo '|---|---|---|---|'
row "32 bins, no mate bins" "${strong[@]}" "${bins[@]}" model.win_bins=32 model.mate_bins=0
row "32 bins, 16 mate bins" "${strong[@]}" "${bins[@]}" model.win_bins=32
row "256 bins, 16 mate bins" "${strong[@]}" "${bins[@]}" model.win_bins=256
row "32 arcsin bins, 16 mate bins" "${strong[@]}" "${bins[@]}" model.win_bins=32 model.bin_spacing=arcsin
row "direct action values" "${strong[@]}" model.policy=none
row "best-move policy" "${strong[@]}" model.action_values=none train.policy_temperature=0
row "soft policy and direct values" "${strong[@]}"
row "athena-small" athena-small
