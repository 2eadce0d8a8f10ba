#!/usr/bin/env bash
# Puts Stockfish's WebAssembly build in build/stockfish, with its licence. It is a separate program,
# which runs under Node.js or in a browser's worker. `./run` calls this with npm at hand.
set -euo pipefail

version=18.0.8
program=stockfish-18-lite-single
folder=build/stockfish

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm pack "stockfish@$version" --pack-destination "$scratch" --loglevel=error >/dev/null
tar -xzf "$scratch/stockfish-$version.tgz" -C "$scratch" \
  "package/bin/$program.js" "package/bin/$program.wasm" package/Copying.txt

mkdir -p "$folder"
cp "$scratch/package/Copying.txt" "$folder"
cat >"$folder/README.txt" <<END
This folder holds Stockfish.js $version (the lite, single-threaded build), unchanged but for the
files' names. It is not part of Hunch, which talks to it over UCI.

Copyright Chess.com, LLC and the Stockfish developers. It is free software under version 3 of the
GNU General Public License, in Copying.txt. Its source is at https://github.com/nmrugg/stockfish.js
END
cp "$scratch/package/bin/$program.wasm" "$folder/stockfish.wasm"
# This comes last, since it is what shows that the folder is whole.
cp "$scratch/package/bin/$program.js" "$folder/stockfish.js"
