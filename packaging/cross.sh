#!/usr/bin/env bash
# Builds for another system: cross.sh site|windows|aarch64|libcxx. Run through ./run, which provides the
# tools, and the header-only libraries of its default environment.
set -euo pipefail
target=$1
folder=build/$target

configure=(cmake -S . -B "$folder" -G Ninja --log-level=ERROR -DCMAKE_BUILD_TYPE=Release
  -DHUNCH_PORTABLE=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "-DHUNCH_HEADERS=$PWD/.pixi/envs/default/include")

case $target in
  site)
    emcmake "${configure[@]}"
    cmake --build "$folder" --parallel "$(nproc)" -- -k 0
    ;;
  windows)
    if [[ ! -f $folder/libraries/.complete ]]; then
      rm -rf "$folder/libraries"
      micromamba create --yes --prefix "$PWD/$folder/libraries" --platform win-64 \
        --override-channels -c conda-forge zstd=1.5 zlib=1.3 bzip2=1.0 libcurl=8 icu
      touch "$folder/libraries/.complete"
    fi
    "${configure[@]}" --toolchain "$PWD/packaging/windows.cmake"
    cmake --build "$folder" --parallel "$(nproc)" -- -k 0
    ;;
  libcxx)
    CC=clang CXX=clang++ CXXFLAGS=-stdlib=libc++ LDFLAGS="-Wl,-rpath,$CONDA_PREFIX/lib" "${configure[@]}" \
      -DHUNCH_THIS_CPU=ON "-DCMAKE_PREFIX_PATH=$PWD/.pixi/envs/default"
    cmake --build "$folder" --parallel "$(nproc)" --target all hunch-kernel-check -- -k 0
    "$folder/hunch-kernel-check"
    ;;
  aarch64)
    "${configure[@]}" --toolchain "$PWD/packaging/aarch64.cmake" -DHUNCH_RUNTIME_ONLY=ON
    cmake --build "$folder" --parallel "$(nproc)" --target hunch-kernel-check -- -k 0
    # One CPU with plain NEON, and one with dot products and bf16.
    for cpu in cortex-a72 max; do
      qemu-execve-aarch64 -cpu "$cpu" -L "$(aarch64-conda-linux-gnu-g++ -print-sysroot)" \
        "$folder/hunch-kernel-check"
    done
    ;;
esac
