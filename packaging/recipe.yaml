# The conda package: hunch, hunch-train, libhunch and its headers. `./run package-conda` builds it.
package:
  name: hunch
  version: ${{ env.get("HUNCH_VERSION") }}

source:
  - path: ..
  # Git ignores it, and so the line above does too.
  - path: ../web/dist
    target_directory: web/dist
    use_gitignore: false

build:
  script:
    - cmake -S . -B out -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX" -DHUNCH_TRAIN=ON
    - cmake --build out --parallel "$CPU_COUNT"
    - cmake --install out --strip

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.28.*
    - cmake 4.*
    - ninja
  host:
    - bzip2 1.0.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - fmt 12.*
    - icu
    - indicators 2.3.*
    - libboost-headers 1.91.*
    - libcurl 8.*
    - libhwy 1.4.*
    - libtorch 2.14.* cpu*
    - nlohmann_json 3.12.*
    - openmpi 5.0.*
    - parallel-hashmap 2.0.*
    - tomlplusplus 3.3.*
    - xxhash 0.8.*
    - zlib 1.3.*
    - zstd 1.5.*
  # Of these, only the headers are used.
  ignore_run_exports:
    from_package: [cli11, cpp-httplib, indicators, libhwy, tomlplusplus, xxhash]

about:
  summary: Chess transformers that play without search
  license: MIT
  license_file:
    - LICENSE
    - web/dist/licences.txt
