#!/usr/bin/env bash
# Makes the archive and the wheel on a Mac, inside the environment of packaging/macos.yml.
# GCC, as on the other systems, since its standard library can be linked in.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

brew install gcc@15
npm ci --prefix web
npm run --prefix web build

sdk=$(xcrun --show-sdk-path)
cmake -S . -B build/macos -G Ninja -DCMAKE_BUILD_TYPE=Release -DHUNCH_PORTABLE=ON \
  -DCMAKE_CXX_COMPILER="$(brew --prefix gcc@15)/bin/g++-15" -DCMAKE_OSX_DEPLOYMENT_TARGET=13.0 \
  -DCMAKE_INSTALL_RPATH=@loader_path/../lib/hunch \
  -DCMAKE_PREFIX_PATH="$CONDA_PREFIX" -DCURL_LIBRARY="$sdk/usr/lib/libcurl.tbd"
cmake --build build/macos --target all hunch-kernel-check
build/macos/hunch-kernel-check
build/macos/hunch predict
python packaging/bundle.py macos build/macos "$CONDA_PREFIX"
