# What packaging/macos.sh builds with. The compiler is Homebrew's, and libcurl the system's.
name: hunch
channels: [conda-forge]
dependencies:
  - bzip2=1.0
  - cli11=2.7
  - cmake=4
  - cpp-httplib=0.43
  - fmt=12
  - icu
  - indicators=2.3
  - libboost-headers=1.91
  - libhwy>=1.3
  - ninja
  - nlohmann_json=3.12
  - nodejs=24
  - parallel-hashmap=2.0
  - pip
  - python=3.12
  - scikit-build-core=1
  - tomlplusplus=3.3
  - xxhash=0.8
  - zlib=1.3
  - zstd-static=1.5
