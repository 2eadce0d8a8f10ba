#!/usr/bin/env bash
# Run through `./run lint [FILE...]` or `./run format`, which provide the tools.
set -euo pipefail

mapfile -t cpp < <(find src include tests bench examples -name '*.cpp' -o -name '*.[ch]' -o -name '*.hpp' | sort)
python=(tests tools python packaging examples)

if [[ ${1:-} == --fix ]]; then
  clang-format -i "${cpp[@]}"
  ruff format --quiet "${python[@]}"
  ruff check --quiet --fix --exit-zero "${python[@]}"
  npm run --prefix web --silent format
  exit
fi

clang-format --dry-run --Werror "${cpp[@]}"
ruff format --check --quiet "${python[@]}"
ruff check --quiet "${python[@]}"
mypy --strict --python-version 3.12 --cache-dir build/mypy --no-error-summary python packaging/*.py tools/tidy.py tools/bench_label.py tools/bench_review.py
# PyTorch is not among the tools, so its types are unknown.
mypy --strict --python-version 3.12 --cache-dir build/mypy --no-error-summary --ignore-missing-imports \
  --allow-subclassing-any tools/gpu_kit
shellcheck run .ci/run tools/*.sh tools/stockfish packaging/*.sh examples/*.slurm
actionlint .github/workflows/*.yml
npm run --prefix web --silent lint

cmake --preset lint --log-level=ERROR >/dev/null
# The Windows side needs that system's headers, and is compiled with warnings as errors there.
printf '%s\n' "${@:-${cpp[@]}}" | grep '\.cpp$' | grep -v /windows/ | xargs python tools/tidy.py
echo "lint: clean"
